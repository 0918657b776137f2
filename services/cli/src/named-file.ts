import { constants } from 'fs';
import { access, stat } from 'fs/promises';
import { WeirError } from '@weir/errors';

/** For a data file on the command line. */
export async function checkReadable(file: string): Promise<void> {
  const problem = await access(file, constants.R_OK).then(
    async () => ((await stat(file)).isFile() ? undefined : `${file} is not a regular file`),
    (error: Error) => error.message,
  );
  if (problem)
    throw new WeirError('usage_invalid', problem, { cure: 'Name files that can be read twice: not folders or pipes.' });
}
