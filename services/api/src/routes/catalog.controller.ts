import { Controller } from '@nestjs/common';
import type { Checked } from '@weir/api-contract';
import { applyCatalog, toYaml } from '@weir/apply';
import { ChangeRow, diffEntries, documentOf, readEntries } from '@weir/catalog';
import type { Role } from '@weir/settings';
import { refuseProbesOfOwnSchemas } from '../access/reach';
import { Answer, Serve } from '../contract/serve';
import { pageOf } from '../contract/values';
import { editOf } from './catalog-edit';
import { Workspace } from './workspace';

@Controller()
export class CatalogController {
  /** Writing YAML is most of the cost of an answer that open pages ask for every few seconds. */
  private spelled?: { version: number; yaml: string };

  constructor(private readonly workspace: Workspace) {}

  @Serve()
  async catalog(): Promise<Answer<'catalog'>> {
    const { version, entries } = await readEntries(this.workspace.database);
    const document = documentOf(entries);
    if (this.spelled?.version !== version) this.spelled = { version, yaml: toYaml(document) };
    return { ...this.spelled, document };
  }

  @Serve()
  async editCatalog({ body }: Checked<'editCatalog'>, role: Role): Promise<Answer<'editCatalog'>> {
    const { database, settings } = this.workspace;
    const { remove, dryRun, baseVersion, expire } = body;
    const edit = { ...editOf(body), remove };
    refuseProbesOfOwnSchemas(edit);
    const options = { settings, source: 'console', author: role, dryRun, baseVersion, expire } as const;
    const { catalog, ...applied } = await applyCatalog(database, edit, options);
    return { ...applied, version: catalog.version };
  }

  @Serve()
  async catalogChanges({
    section,
    name,
    limit,
    cursor = 0,
  }: Checked<'catalogChanges'>): Promise<Answer<'catalogChanges'>> {
    const rows = await this.workspace.database.query<ChangeRow>(
      `select *, changed_at as "changedAt" from weir.catalog_changes
       where section = coalesce($1, section) and name = coalesce($2, name) order by version desc, section, name limit $3 offset $4`,
      [section, name, limit + 1, cursor],
    );
    const changes = rows.map((row) => {
      const [before, after] = [row.before, row.after].map((definition) =>
        definition === null ? [] : [{ ...row, definition }],
      );
      return { ...row, ...diffEntries(before, after)[0] };
    });
    return pageOf(changes, limit, () => cursor + limit);
  }
}
