import type { Scenario } from '../scenario';
import api from './api';
import avro from './avro';
import buckets from './buckets';
import cli from './cli';
import compressed from './compressed';
import csv from './csv';
import eventTime from './event-time';
import files from './files';
import http from './http';
import latency from './latency';
import long from './long';
import narrow from './narrow';
import profile from './profile';
import refused from './refused';
import routing from './routing';
import scale from './scale';
import shapes from './shapes';
import tables from './tables';
import topics from './topics';
import upsertNew from './upsert-new';
import upsertUpdates from './upsert-updates';
import wikipedia from './wikipedia';
import window from './window';

export const SCENARIOS: Record<string, Scenario> = {
  narrow,
  wikipedia,
  long,
  latency,
  'upsert-new': upsertNew,
  'upsert-updates': upsertUpdates,
  refused,
  avro,
  csv,
  routing,
  compressed,
  http,
  files,
  'event-time': eventTime,
  window,
  profile,
  buckets,
  shapes,
  topics,
  tables,
  scale,
  api,
  cli,
};
