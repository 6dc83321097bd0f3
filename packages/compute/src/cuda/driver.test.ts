import { beforeEach, expect, test, vi } from 'vitest';

/** A driver and an NVRTC whose every call succeeds, but for those that `answers` names. */
let answers, calls;
vi.mock('./libraries.ts', () => ({
  loadFirst: () => ({
    func(declaration) {
      const [, name] = declaration.match(/int (\w+)/);
      return (...args) => {
        calls.push(name);
        return answers[name]?.(...args) ?? 0;
      };
    },
  }),
}));
vi.mock('../cache.ts', () => ({ cached: () => import.meta.filename }));

const gives = (value) => (result) => void (result[0] = value);

beforeEach(() => {
  vi.resetModules();
  calls = [];
  answers = {
    cuDriverGetVersion: gives(13000),
    cuDeviceTotalMem_v2: gives(2 ** 30),
    nvrtcVersion: gives(13),
  };
});

async function buildOnGpu() {
  const { buffer, build, kernel } = await import('../index.ts');
  const x = buffer([8]);
  return build([kernel('fill', x.shape, (i) => x.set([i], 1))], { device: 'cuda' });
}

test.for([
  [11040, /supports CUDA 11\.4, and the cuda backend needs 12\.3 or later\. Update the driver/],
  [12080, /supports CUDA 12\.8, which is too old for NVRTC 13\. Update the driver, or set/],
])('a driver of version %i is refused with the way out', async ([version, message]) => {
  answers.cuDriverGetVersion = gives(version);
  await expect(buildOnGpu()).rejects.toThrow(message);
});

test('a program that finds the GPU full says so, and gives back what it had taken', async () => {
  answers.cuGraphInstantiateWithFlags = () => 2;
  await expect(buildOnGpu()).rejects.toThrow(/The GPU is out of memory\. Use a smaller batch/);
  expect(calls.slice(-3)).toEqual(['cuGraphDestroy', 'cuMemFree_v2', 'cuModuleUnload']);
});
