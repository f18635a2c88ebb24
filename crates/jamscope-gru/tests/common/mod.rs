use jamscope_gru::Backend;

/// The back ends to test: those that this machine has, or all if `JAMSCOPE_REQUIRE_GPU` is set.
/// The composed form on the CPU is left out, since it is the reference.
pub(crate) fn backends() -> impl Iterator<Item = Backend> {
    let required = std::env::var_os("JAMSCOPE_REQUIRE_GPU").is_some();
    Backend::ALL.into_iter().filter(move |&backend| {
        backend != Backend::CpuComposed && (required || backend.device().is_ok())
    })
}
