import fs from 'node:fs';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import { expect, test } from 'vitest';
import { readSettings } from './settings.ts';

const address = { MLFLOW_TRACKING_URI: 'https://127.0.0.1:5000' };
const notPem = join(process.env.SIGLAB_HOME, 'hunter2.txt');
fs.writeFileSync(notPem, 'hunter2');

test.for([
  ['MLFLOW_TRACKING_URI', '', /is not set/],
  ['MLFLOW_TRACKING_URI', 'postgresql://ada:hunter2@localhost/db', /http:\/\/ or https:/],
  ['MLFLOW_TRACKING_URI', 'hunter2:@localhost:5000', /http:\/\/ or https:/],
  ['MLFLOW_TRACKING_URI', './mlruns', /folders or databases/],
  ['MLFLOW_TRACKING_URI', 'http://ada:hunter2@', /not a valid address/],
  ['MLFLOW_TRACKING_URI', 'http://ada:12/hunter2@localhost', /MLFLOW_TRACKING_PASSWORD/],
  ['MLFLOW_TRACKING_TOKEN', 'hunter2\r\nx-other: 1', /one line/],
  ['MLFLOW_TRACKING_INSECURE_TLS', 'hunter2', /true or false/],
  ['MLFLOW_HTTP_REQUEST_TIMEOUT', 'hunter2', /a number/],
  ['MLFLOW_HTTP_REQUEST_MAX_RETRIES', '11', /from 0 to 10/],
  ['MLFLOW_EXPERIMENT_ID', 'hunter2', /whole number/],
  ['MLFLOW_TRACKING_SERVER_CERT_PATH', notPem, /PEM/],
  ['MLFLOW_TRACKING_CLIENT_CERT_PATH', notPem, /PEM/],
  ['MLFLOW_TRACKING_CLIENT_CERT_PATH', `${notPem}.absent`, /readable/],
])('%s=%j is refused by name, and not repeated', ([name, value, message]) => {
  const read = () => readSettings({ ...address, [name]: value });
  expect(read).toThrow(BadInputError);
  expect(read).toThrow(message);
  expect(read).toThrow(new RegExp(`^${name}(?![^]*hunter2)`));
});

test("as in MLflow's client, the address's login wins, then a password, then a token", () => {
  const loginWith = (variables) => readSettings({ ...address, ...variables }).headers.authorization;
  const token = { MLFLOW_TRACKING_TOKEN: 'token\n', MLFLOW_TRACKING_USERNAME: 'ada' };
  const password = { ...token, MLFLOW_TRACKING_PASSWORD: 'pw' };
  const inAddress = { ...password, MLFLOW_TRACKING_URI: 'http://bo:p%2F%40%@localhost' };
  expect(loginWith({ MLFLOW_TRACKING_TOKEN: '' })).toBeUndefined();
  expect(loginWith(token)).toBe('Bearer token');
  expect(loginWith(password)).toBe(`Basic ${btoa('ada:pw')}`);
  expect(loginWith(inAddress)).toBe(`Basic ${btoa('bo:p/@%')}`);
});

test('a certificate to trust contradicts trusting everything', () => {
  const both = { MLFLOW_TRACKING_INSECURE_TLS: 'True', MLFLOW_TRACKING_SERVER_CERT_PATH: notPem };
  expect(() => readSettings({ ...address, ...both })).toThrow(/Unset one/);
});
