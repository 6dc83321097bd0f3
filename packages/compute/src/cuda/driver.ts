/** The few calls of the CUDA driver that a program needs. Handles are plain numbers. */
import { BadInputError } from '@siglab/core';
import { loadFirst } from './libraries.ts';

const computeCapabilityAttributes = [75, 76];
/** CUDA 12.3, the first whose graphs let launches overlap. */
const oldestVersion = 12030;
const outOfMemory = 2;
/** The thread's own stream. Calls that end in `_ptds` use it too, so that all work is in one queue. */
const threadStream = 2;

export const gpuIsFull =
  'The GPU is out of memory. Use a smaller batch or model, or end other programs that are using it.';

/** As in 12.3 for 12030. */
export const versionName = (version: number) =>
  `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;

function load() {
  const library = loadFirst(
    [process.platform === 'win32' ? 'nvcuda.dll' : 'libcuda.so.1'],
    [],
    'The cuda backend needs an NVIDIA GPU and its driver, and no driver was found. ' +
      'Install one, or leave out --backend to run on the processor.',
  );
  const version = [0];
  library.func('int cuDriverGetVersion(_Out_ int *)')(version);
  if (version[0] >= oldestVersion) return { library, version: version[0] };
  throw new BadInputError(
    `The NVIDIA driver supports CUDA ${versionName(version[0])}, and the cuda backend needs ${versionName(oldestVersion)} or later. ` +
      'Update the driver, or leave out --backend to run on the processor.',
  );
}

function bind() {
  const { library, version } = load();
  const explain = library.func('int cuGetErrorString(int, _Out_ str *)');
  const call = (name: string, parameters: string) => {
    const native = library.func(`int ${name}(${parameters})`);
    return (...args: unknown[]): void => {
      const status: number = native(...args);
      if (status === 0) return;
      if (status === outOfMemory) throw new BadInputError(gpuIsFull);
      const reason = [''];
      explain(status, reason);
      throw new Error(`The CUDA driver's ${name} failed: ${reason[0] || `error ${status}`}.`);
    };
  };
  /** For a call that gives its result through its first parameter. */
  const query = (name: string, result: string, parameters?: string) => {
    const native = call(name, `_Out_ ${result} *${parameters ? `, ${parameters}` : ''}`);
    return (...args: unknown[]): number => {
      const answer = [0];
      native(answer, ...args);
      return answer[0];
    };
  };
  const handle = 'uintptr_t';
  return {
    start: call('cuInit', 'uint32_t'),
    version,
    readName: call('cuDeviceGetName', 'void *, int, int'),
    attribute: query('cuDeviceGetAttribute', 'int', 'int, int'),
    retainContext: query('cuDevicePrimaryCtxRetain', handle, 'int'),
    useContext: call('cuCtxSetCurrent', handle),
    bytesOf: query('cuDeviceTotalMem_v2', 'size_t', 'int'),
    allocate: query('cuMemAlloc_v2', handle, 'size_t'),
    free: call('cuMemFree_v2', handle),
    fill: call('cuMemsetD8_v2_ptds', `${handle}, uint8_t, size_t`),
    upload: call('cuMemcpyHtoD_v2_ptds', `${handle}, void *, size_t`),
    download: call('cuMemcpyDtoH_v2_ptds', `void *, ${handle}, size_t`),
    loadModule: query('cuModuleLoadData', handle, 'void *'),
    unloadModule: call('cuModuleUnload', handle),
    findFunction: query('cuModuleGetFunction', handle, `${handle}, str`),
    synchronise: call('cuStreamSynchronize', handle),
    beginCapture: call('cuStreamBeginCapture_v2', `${handle}, int`),
    launch: call('cuLaunchKernelEx', `void *, ${handle}, void *, void *`),
    endCapture: call('cuStreamEndCapture', `${handle}, _Out_ ${handle} *`),
    instantiate: query('cuGraphInstantiateWithFlags', handle, `${handle}, uint64_t`),
    destroyGraph: call('cuGraphDestroy', handle),
    replay: call('cuGraphLaunch', `${handle}, ${handle}`),
    destroyReplay: call('cuGraphExecDestroy', handle),
  };
}

function open() {
  const driver = bind();
  try {
    driver.start(0);
  } catch (error) {
    throw new BadInputError(
      `The cuda backend has no GPU to run on. ${error instanceof Error ? error.message : ''}`,
    );
  }
  driver.useContext(driver.retainContext(0));
  const [major, minor] = computeCapabilityAttributes.map((it) => driver.attribute(it, 0));
  const text = Buffer.alloc(256);
  driver.readName(text, text.length, 0);
  const name = text.toString('utf8', 0, text.indexOf(0));
  const [capability, totalBytes] = [10 * major + minor, driver.bytesOf(0)];
  return { ...driver, name, capability, totalBytes, stream: threadStream };
}

export type Gpu = ReturnType<typeof open>;
let opened: Gpu | undefined;

/** The first GPU that `CUDA_VISIBLE_DEVICES` leaves in sight. */
export const openGpu = (): Gpu => (opened ??= open());

/** The name of that GPU, if there is one. */
export function findGpu(): string | undefined {
  try {
    return openGpu().name;
  } catch (error) {
    if (error instanceof BadInputError) return undefined;
    throw error;
  }
}
