export { ENVIRONMENT } from './environment';
export type { KafkaSettings } from './kafka';
export { loadSettings, requireKafka } from './load';
export { settingsSchema } from './schema';
export type { RegistrySettings, Role, ScriptSettings, Settings, StoreSettings } from './schema';
export { tuneV8 } from './tune-v8';
