/** NVIDIA's run-time compiler. It needs no GPU. */
import { join } from 'node:path';
import { loadFirst } from './libraries.ts';

function bind() {
  const root = process.env.CUDA_PATH || '/usr/local/cuda';
  const library = loadFirst(
    [13, 12].map((major) =>
      process.platform === 'win32' ? `nvrtc64_${major}0_0.dll` : `libnvrtc.so.${major}`,
    ),
    ['lib64', 'lib', 'bin', join('bin', 'x64')].map((folder) => join(root, folder)),
    'The cuda backend needs NVRTC 12 or 13, which was not found. Install the CUDA toolkit or ' +
      "conda-forge's cuda-nvrtc, and set CUDA_PATH to its folder.",
  );
  return {
    version: library.func('int nvrtcVersion(_Out_ int *, _Out_ int *)'),
    create: library.func(
      'int nvrtcCreateProgram(_Out_ uintptr_t *, str, str, int, void *, void *)',
    ),
    compile: library.func('int nvrtcCompileProgram(uintptr_t, int, str *)'),
    logSize: library.func('int nvrtcGetProgramLogSize(uintptr_t, _Out_ size_t *)'),
    log: library.func('int nvrtcGetProgramLog(uintptr_t, void *)'),
    binarySize: library.func('int nvrtcGetCUBINSize(uintptr_t, _Out_ size_t *)'),
    binary: library.func('int nvrtcGetCUBIN(uintptr_t, void *)'),
    destroy: library.func('int nvrtcDestroyProgram(uintptr_t *)'),
  };
}

let bound: ReturnType<typeof bind> | undefined;
const nvrtc = () => (bound ??= bind());

export function nvrtcVersion(): { major: number; minor: number } {
  const [major, minor] = [[0], [0]];
  nvrtc().version(major, minor);
  return { major: major[0], minor: minor[0] };
}

/** Machine code for an architecture such as `sm_90`. */
export function compileModule(source: string, architecture: string): Buffer {
  const api = nvrtc();
  const program = [0];
  const contents = (sizeOf: typeof api.logSize, read: typeof api.log) => {
    const size = [0];
    sizeOf(program[0], size);
    const bytes = Buffer.alloc(size[0]);
    read(program[0], bytes);
    return bytes;
  };
  api.create(program, source, 'kernels.cu', 0, null, null);
  try {
    const options = [`--gpu-architecture=${architecture}`, '--ftz=true', '--disable-warnings'];
    if (api.compile(program[0], options.length, options) === 0)
      return contents(api.binarySize, api.binary);
    throw new Error(
      `NVRTC could not build the kernels: ${contents(api.logSize, api.log).toString('utf8', 0, 2000)}`,
    );
  } finally {
    api.destroy(program);
  }
}
