"""ONNX Runtime, OpenVINO and PyTorch, each on one thread and with its telemetry off."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass

os.environ.update(ORT_DISABLE_TELEMETRY="1")
# OpenVINO falls back on a silent stub when this package cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import numpy as np
import onnx
import onnxruntime
import openvino
import torch
from harness import CLASSES, INPUTS, Floats

onnxruntime.disable_telemetry_events()
torch.set_num_threads(1)

Runner = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Job:
    """A graph, and the one shape of input that a peer may specialise on."""

    graph: onnx.ModelProto
    steps: int
    batch: int
    hidden: int
    last_only: bool

    def zero_state(self) -> Floats:
        return np.zeros((1, self.batch, self.hidden), np.float32)

    def serialized(self) -> bytes:
        graph = onnx.ModelProto()
        graph.CopyFrom(self.graph)
        if self.last_only:
            # A window needs only its last output, so the head reads the last state.
            gru, squeeze, head, *_ = graph.graph.node
            gru.output[0], head.input[0] = "", "h"
            graph.graph.node.remove(squeeze)
            unused = next(t for t in graph.graph.initializer if t.name == "direction")
            graph.graph.initializer.remove(unused)
            graph.graph.output[0].type.tensor_type.shape.dim[0].dim_value = 1
        return graph.SerializeToString()


def onnx_runtime(job: Job) -> Runner:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_free_dimension_override_by_name("steps", job.steps)
    options.add_free_dimension_override_by_name("batch", job.batch)
    session = onnxruntime.InferenceSession(job.serialized(), options, ["CPUExecutionProvider"])
    h0 = job.zero_state()
    return lambda x: session.run(["p"], {"x": x, "h0": h0})[0]


def open_vino(job: Job) -> Runner:
    core, h0 = openvino.Core(), job.zero_state()
    model = core.read_model(job.serialized())
    model.reshape({"x": [job.steps, job.batch, INPUTS], "h0": list(h0.shape)})
    settings = {"INFERENCE_NUM_THREADS": 1, "NUM_STREAMS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    return lambda x: request.infer({"x": x, "h0": h0}, share_inputs=True)["p"]


def pytorch(job: Job) -> Runner:
    """Its cell resets after the product: the same cost, but another function."""
    gru, head = torch.nn.GRU(INPUTS, job.hidden), torch.nn.Linear(job.hidden, CLASSES)

    @torch.inference_mode()
    def run(x: Floats) -> Floats:
        states, last = gru(torch.from_numpy(x))
        return head(last if job.last_only else states).softmax(2).numpy()

    return run


PEERS = {"ONNX Runtime": onnx_runtime, "OpenVINO": open_vino, "PyTorch": pytorch}
VERSIONS = [onnxruntime.__version__, openvino.__version__.split("-")[0], torch.__version__]
