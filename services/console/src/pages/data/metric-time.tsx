import { Output } from '@weir/api-contract';
import { useState } from 'react';
import { CatalogDialog, SelectField, useApi, useIsOperator, withoutBlanks } from '../../kit';

export function MetricTime({ table, shape }: { table: string; shape: Output<'columns'> }): JSX.Element {
  const catalog = useApi('catalog', {}).data;
  const [chosen, choose] = useState<string>();
  const isOperator = useIsOperator();
  const candidates = shape.columns.filter(({ canBeMetricTime }) => canBeMetricTime).map(({ name }) => name);
  return (
    <div className="inline-field">
      <SelectField
        label="Metric time"
        value={chosen ?? shape.metricTime ?? ''}
        disabled={!isOperator}
        onChange={choose}
        options={[{ value: '', label: candidates.length > 0 ? 'None' : 'No time column' }, ...candidates]}
      />
      {chosen !== undefined && catalog && (
        <CatalogDialog
          title={`Change the metric time of ${table}`}
          edit={{
            document: { tables: { [table]: withoutBlanks({ ...catalog.document.tables[table], metricTime: chosen }) } },
          }}
          baseVersion={catalog.version}
          onClose={() => choose(undefined)}
        />
      )}
    </div>
  );
}
