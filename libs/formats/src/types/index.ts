// One line for each format. Its file exports `options`, with a literal `type`, and `open`.
export * as json from './json';
export * as ndjson from './ndjson';
export * as csv from './csv';
export * as text from './text';
export * as bytes from './bytes';
export * as avro from './avro';
export * as protobuf from './protobuf';
export * as jsonSchema from './json-schema';
