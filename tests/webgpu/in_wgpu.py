"""Runs the jobs of tests/cli/webgpu in wgpu. Usage: python in_wgpu.py JOBS.json OUTPUTS.json"""

import json
import sys
from array import array
from pathlib import Path

import wgpu

DEFAULT_LIMITS = {"max-compute-invocations-per-workgroup": 256, "max-compute-workgroup-storage-size": 16384}


def run(adapter, job):
    features = ["subgroup"] * job["subgroups"] + ["shader-f16"] * job["f16"]
    device = adapter.request_device_sync(required_features=features, required_limits=DEFAULT_LIMITS)
    module = device.create_shader_module(code=job["code"])
    pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module})

    def filled(words, usage):
        return device.create_buffer_with_data(data=array("I", words), usage=usage)

    buffers = [filled(words, "STORAGE|COPY_SRC") for words in job["buffers"]]
    encoder = device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    for dispatch in job["dispatches"]:
        bound = [(binding, buffers[index]) for binding, index in dispatch["bindings"]]
        bound.append((job["uniforms"], filled(dispatch["constants"], "UNIFORM")))
        entries = [{"binding": binding, "resource": {"buffer": buffer}} for binding, buffer in bound]
        compute.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
        compute.dispatch_workgroups(dispatch["groups"])
    compute.end()
    device.queue.submit([encoder.finish()])
    return {"buffers": [device.queue.read_buffer(buffer).cast("I").tolist() for buffer in buffers]}


def outcome(adapter, job):
    try:
        return run(adapter, job)
    except wgpu.GPUError as error:
        return {"error": str(error)}


adapter = wgpu.gpu.request_adapter_sync()
jobs = json.loads(Path(sys.argv[1]).read_text())
Path(sys.argv[2]).write_text(json.dumps([outcome(adapter, job) for job in jobs]))
