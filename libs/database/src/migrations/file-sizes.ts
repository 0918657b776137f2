/** With its size, a file's digest also tells whether a longer file starts with it. Earlier loads have none. */
export const fileSizes = 'alter table weir.loads add bytes bigint';
