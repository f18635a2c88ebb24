// Runs one launch of a kernel on the CPU, for host/mod.rs.
//
// Usage: host KERNEL BLOCKS_X BLOCKS_Y BLOCKS_Z THREADS SHARED_BYTES
//
// Each argument arrives on stdin as a letter for its kind, its length in 64 bits, and its bytes.
// The kinds are a value (v), an array to read (r), an array to write (w) and a null array (n). The
// arrays to write go back on stdout.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>

#include "cuda.hpp"
// The kernels need the definitions above.
#include "../kernels/all.cu"

static void require(bool condition, const char* message) {
    if (condition) return;
    std::fprintf(stderr, "%s\n", message);
    std::exit(EXIT_FAILURE);
}

struct Argument {
    int kind;
    // An allocation of the exact size, so that the address sanitizer sees any overrun.
    std::vector<char> bytes;
};

static std::deque<Argument> arguments;

template <class Parameter>
static Parameter read_argument() {
    const int kind = std::getchar();
    uint64_t length;
    require(std::fread(&length, sizeof length, 1, stdin) == 1, "an argument is missing");
    auto& bytes = arguments.emplace_back(kind, std::vector<char>(length)).bytes;
    require(!length || std::fread(bytes.data(), length, 1, stdin) == 1, "an argument is cut short");
    if constexpr (std::is_pointer_v<Parameter>) {
        const int expected = std::is_const_v<std::remove_pointer_t<Parameter>> ? 'r' : 'w';
        require(kind == expected || kind == 'n', "an array does not fit its parameter");
        return kind == 'n' ? nullptr : reinterpret_cast<Parameter>(bytes.data());
    } else {
        require(kind == 'v' && length == sizeof(Parameter), "a value does not fit its parameter");
        return *reinterpret_cast<Parameter*>(bytes.data());
    }
}

// Reads the arguments that a kernel's signature asks for, and binds it to them.
template <auto kernel>
static std::function<void()> with_arguments() {
    return []<class... Parameters>(void (*)(Parameters...)) {
        const std::tuple<Parameters...> values{read_argument<Parameters>()...};
        require(std::getchar() == EOF, "there are too many arguments");
        return [values] { std::apply(kernel, values); };
    }(kernel);
}

#define KERNEL(name) {#name, with_arguments<name>}

int main(int count, char** words) {
    const std::map<std::string, std::function<void()> (*)()> kernels{
        KERNEL(gru_pack),         KERNEL(gru_forward_32),      KERNEL(gru_forward_64),
        KERNEL(gru_forward_128),  KERNEL(gru_backward_32),     KERNEL(gru_backward_64),
        KERNEL(gru_backward_128), KERNEL(gru_gradient_shares), KERNEL(gru_gradient),
        KERNEL(gru_loss),         KERNEL(gru_update),
    };
    require(count == 7, "the usage is at the top of main.cpp");
    const auto number = [&](int i) { return unsigned(std::stoul(words[i])); };
    host::launch({number(2), number(3), number(4)}, number(5), number(6), kernels.at(words[1])());
    for (const auto& [kind, bytes] : arguments) {
        if (kind == 'w') std::fwrite(bytes.data(), 1, bytes.size(), stdout);
    }
}
