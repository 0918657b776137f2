export { readTextFile } from './file';
export { ConfigError, formatPath, formatProblem } from './problem';
export type { Path, Problem } from './problem';
export { formatDuration, formatSize, parseDuration, parseSize } from './quantities';
export { count, duration, flag, listOf, parsed, readable, size, strict, url, zone } from './scalars';
export { closest, suggest } from './suggest';
export { validate } from './validate';
export { isMapping, readYaml } from './yaml';
export type { YamlSource } from './yaml';
