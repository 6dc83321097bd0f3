import type { Reporter, TestModule } from 'vitest/node';

/** Fails the run if a test was skipped for any reason but that it needs a GPU. */
export default class NoSkips implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    for (const test of modules.flatMap(({ children }) => [...children.allTests()])) {
      const result = test.result();
      if (result.state !== 'skipped' || /needs\b.*\bGPU/i.test(result.note ?? '')) continue;
      console.error(`Skipped: ${test.fullName} (${result.note ?? 'no reason given'})`);
      process.exitCode = 1;
    }
  }
}
