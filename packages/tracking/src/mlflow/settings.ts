import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { createSecureContext, type SecureContextOptions } from 'node:tls';
import { BadInputError } from '@siglab/core';
import { z } from 'zod';

export type Environment = Record<string, string | undefined>;

const amount = (most: number) => {
  const error = `a number from 0 to ${most}`;
  return z.coerce.number({ error }).min(0, { error }).max(most, { error });
};
const flag = z.stringbool({ truthy: ['true', '1'], falsy: ['false', '0'], error: 'true or false' });
const headerText = z
  .string()
  .trim()
  .regex(/^[ -~]*$/, 'one line of ASCII');
const timeout = amount(86_400).positive('more than 0');

/** MLflow's own variables, with its own meanings. */
const variablesSchema = z.object({
  MLFLOW_EXPERIMENT_NAME: z.string().max(500, 'at most 500 characters').optional(),
  MLFLOW_EXPERIMENT_ID: z.string().trim().regex(/^\d+$/, 'a whole number').optional(),
  MLFLOW_WORKSPACE: headerText.optional(),
  MLFLOW_TRACKING_TOKEN: headerText.optional(),
  MLFLOW_TRACKING_USERNAME: z.string().optional(),
  MLFLOW_TRACKING_PASSWORD: z.string().optional(),
  MLFLOW_TRACKING_INSECURE_TLS: flag.default(false),
  MLFLOW_TRACKING_SERVER_CERT_PATH: z.string().optional(),
  MLFLOW_TRACKING_CLIENT_CERT_PATH: z.string().optional(),
  MLFLOW_HTTP_REQUEST_TIMEOUT: timeout.default(120),
  // MLflow's 7 take four minutes, since its client would otherwise lose data. Ours is on disk.
  MLFLOW_HTTP_REQUEST_MAX_RETRIES: amount(10).default(3),
  MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR: amount(120).default(2),
  MLFLOW_HTTP_REQUEST_BACKOFF_JITTER: amount(120).default(1),
  MLFLOW_HTTP_RESPECT_RETRY_AFTER_HEADER: flag.default(true),
});
type Variables = z.infer<typeof variablesSchema>;

export type Settings = ReturnType<typeof readSettings>;

/** No message repeats a variable's value, since a secret may have been put in the wrong one. */
export function readSettings(environment: Environment) {
  const address = addressOf(environment.MLFLOW_TRACKING_URI);
  const variables = variablesOf(environment);
  const { authorization, secrets } = loginOf(address, variables);
  return {
    address,
    headers: { authorization, 'x-mlflow-workspace': variables.MLFLOW_WORKSPACE },
    secrets: [...secrets, ...address.searchParams.values(), address.pathname.slice(1)],
    tls: tlsOf(variables),
    experiment: { name: variables.MLFLOW_EXPERIMENT_NAME, id: variables.MLFLOW_EXPERIMENT_ID },
    timeoutSeconds: variables.MLFLOW_HTTP_REQUEST_TIMEOUT,
    retries: {
      most: variables.MLFLOW_HTTP_REQUEST_MAX_RETRIES,
      factorSeconds: variables.MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR,
      jitterSeconds: variables.MLFLOW_HTTP_REQUEST_BACKOFF_JITTER,
      obeysServer: variables.MLFLOW_HTTP_RESPECT_RETRY_AFTER_HEADER,
    },
  };
}

function addressOf(uri = ''): URL {
  const remedy = 'Set it to the address of an MLflow server, such as http://127.0.0.1:5000.';
  if (!uri) throw new BadInputError(`MLFLOW_TRACKING_URI is not set. ${remedy}`);
  if (!/^\s*https?:\/\//i.test(uri)) {
    throw new BadInputError(
      'MLFLOW_TRACKING_URI does not start with http:// or https://, and siglab does not write ' +
        `to MLflow's folders or databases itself. ${remedy}`,
    );
  }
  // An @ after the host means that part of a password has been taken for the host.
  if (!URL.canParse(uri) || /\/\/.*[/\\?#].*@/s.test(uri)) {
    throw new BadInputError(
      `MLFLOW_TRACKING_URI is not a valid address. ${remedy} ` +
        'A password with / ? or # in it belongs in MLFLOW_TRACKING_PASSWORD.',
    );
  }
  return new URL(uri);
}

function variablesOf(environment: Environment): Variables {
  const given = Object.entries(environment).filter(([, value]) => value);
  const { data, error } = variablesSchema.safeParse(Object.fromEntries(given));
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new BadInputError(`${path.join()} must be ${message}. Correct it, or unset it.`);
}

/** As in MLflow, a login in the address wins over the variables, and a password over a token. */
function loginOf(address: URL, variables: Variables) {
  const { MLFLOW_TRACKING_USERNAME: user, MLFLOW_TRACKING_PASSWORD: password } = variables;
  const { MLFLOW_TRACKING_TOKEN: token } = variables;
  const inAddress = [address.username, address.password].map((part) => unescape(part));
  const pair = inAddress.some(Boolean) ? inAddress : user && password && [user, password];
  const basic = pair && Buffer.from(pair.join(':')).toString('base64');
  return {
    authorization: basic ? `Basic ${basic}` : token && `Bearer ${token}`,
    secrets: [basic, token, password, address.password, ...inAddress],
  };
}

function tlsOf(variables: Variables) {
  const { MLFLOW_TRACKING_INSECURE_TLS: insecure } = variables;
  const { MLFLOW_TRACKING_SERVER_CERT_PATH: server } = variables;
  const { MLFLOW_TRACKING_CLIENT_CERT_PATH: client } = variables;
  if (insecure && server) {
    throw new BadInputError(
      'MLFLOW_TRACKING_INSECURE_TLS and MLFLOW_TRACKING_SERVER_CERT_PATH contradict each other. ' +
        'Unset one of them.',
    );
  }
  const trusted = readPem(
    server,
    // Node would take any text for a list of certificates, so the first one is parsed.
    (pem) => ({ ca: [new X509Certificate(pem).toString(), pem] }),
    'MLFLOW_TRACKING_SERVER_CERT_PATH must name a readable PEM file of certificates.',
  );
  const own = readPem(
    client,
    (pem) => ({ cert: pem, key: pem }),
    'MLFLOW_TRACKING_CLIENT_CERT_PATH must name a readable PEM file with both a certificate and ' +
      'its unencrypted key.',
  );
  return { rejectUnauthorized: !insecure, ...trusted, ...own };
}

function readPem(
  path: string | undefined,
  use: (pem: string) => SecureContextOptions,
  complaint: string,
): SecureContextOptions {
  if (!path) return {};
  try {
    const options = use(readFileSync(path, 'utf8'));
    createSecureContext(options);
    return options;
  } catch {
    throw new BadInputError(complaint);
  }
}
