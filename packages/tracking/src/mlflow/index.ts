// The rest is imported only when it is used, since the HTTP library is slow to load.
import { RunStore } from '../run-store.ts';
import type { Failure, Progress } from './session.ts';
import { type Environment, readSettings } from './settings.ts';

interface MlflowOptions {
  /** The one in SIGLAB_HOME by default. */
  store?: RunStore;
  /** Holds MLflow's variables. The process's own by default. */
  environment?: Environment;
}

export interface SyncOptions extends MlflowOptions {
  /** Of runs and campaigns. The whole store by default. */
  ids?: readonly string[];
  onProgress?: Progress;
}

/** Counts of MLflow's runs, where a campaign is a run too. */
export interface SyncResult {
  link: string;
  runs: number;
  created: number;
  updated: number;
  /** Someone has deleted these in MLflow, so they were not sent again. */
  deleted: number;
  /** Of metrics, newly sent. */
  points: number;
  /** The server does not serve these runs' artifacts, so none could be sent. */
  withoutArtifacts: number;
  failures: Failure[];
}

export interface MirrorOptions extends MlflowOptions {
  /** Hears where the runs went, or once why they did not. Standard error by default. */
  notify?(sentence: string): void;
  /** Once it is aborted, the server is hardly waited for. */
  signal?: AbortSignal;
}

/** Sends MLflow whatever it lacks. Throws if the server cannot be reached or refuses the login. */
export async function sync({ store = new RunStore(), ...options }: SyncOptions = {}) {
  return (await import('./sync.ts')).syncStore(store, options);
}

/**
 * Does the work and, if MLFLOW_TRACKING_URI is set, mirrors its runs as they go. Nothing that is
 * wrong with MLflow makes the work wait or fail.
 */
export async function withMlflow<Result>(
  work: () => Promise<Result>,
  options: MirrorOptions = {},
): Promise<Result> {
  const mirror = await startMirror(options);
  try {
    return await work();
  } finally {
    await mirror?.finish(options.signal);
  }
}

async function startMirror(options: MirrorOptions) {
  const { store = new RunStore(), environment = process.env, notify = console.error } = options;
  if (!environment.MLFLOW_TRACKING_URI) return undefined;
  try {
    const { LiveMirror } = await import('./live.ts');
    return new LiveMirror(store, readSettings(environment), notify);
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    notify(`${error.message} Until then, runs are kept but not mirrored.`);
    return undefined;
  }
}
