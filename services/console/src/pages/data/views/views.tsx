import { ComponentType } from 'react';
import { EyeOff } from 'react-feather';
import { Card, Empty, Filter, Segmented, sentenceCase, useApi, useChoice, useParam } from '../../../kit';
import { MetricChooser, useMetricChoice } from '../metric-choice';
import { inOrder, isBucket, Lens, Per } from '../points/point';
import { Probe, Target } from '../target';
import { ChartPanel } from './charts';
import { isSlice, Panel, panelsOf } from './panel';
import { RibbonPanel } from './ribbon';
import { SliceTablePanel } from './slice-table';
import { TilePanel } from './tiles';

interface View {
  value: string;
  label: string;
  Panel: ComponentType<{ panel: Panel }>;
  /** The points that it shows. Without this, those of the whole or of one chosen slice. */
  takes?(per: Per): boolean;
}

const isChoosable = (per: Per): boolean => per === 'partition' || per === 'version';

function viewsOf({ kind }: Target, probes: Probe[]): View[] {
  const noun = sentenceCase(
    probes.flatMap(({ per }) => per).find(isSlice) ?? (kind === 'model' ? 'version' : 'partition'),
  );
  const views: View[] = [
    { value: 'time', label: 'Data time', Panel: ChartPanel, takes: isBucket },
    { value: 'tiles', label: 'Tiles', Panel: TilePanel },
    { value: 'ribbon', label: 'Ribbon', Panel: RibbonPanel },
    { value: 'table', label: `${noun} table`, Panel: SliceTablePanel, takes: isSlice },
    { value: 'chart', label: `${noun} chart`, Panel: ChartPanel, takes: isSlice },
  ];
  return views.filter(({ takes }) => !takes || probes.some(({ per }) => per.some(takes)));
}

/** A model's versions are its history. A table's partitions are not, so there the whole comes first. */
function usualLens({ per }: Probe): Lens {
  return { per: (['version', 'whole'] as const).find((each) => per.includes(each)) ?? per[0] };
}

function SliceFilter({
  probe,
  value,
  onChange,
}: {
  probe: Probe;
  value?: string;
  onChange(value?: string): void;
}): JSX.Element {
  const per = probe.per.find(isChoosable) as Per;
  const metrics = probe.metrics
    .filter((each) => each.per === per)
    .slice(0, 1)
    .map(({ metric }) => metric);
  const points =
    useApi('points', { probe: probe.name, per, metrics, limit: 5000 }, { refreshMs: 60_000 }).data?.items ?? [];
  const slices = new Set(inOrder(points, { per }).map(({ slice }) => slice));
  return (
    <Filter
      label={sentenceCase(per)}
      all={per === 'version' ? 'Newest version' : 'All partitions together'}
      value={value}
      onChange={onChange}
      options={[...slices].reverse()}
    />
  );
}

/** The tabs of a target. `probeList` is the last of them. */
export function Views({
  target,
  probes,
  probeList,
}: {
  target: Target;
  probes: Probe[];
  probeList: JSX.Element;
}): JSX.Element {
  const views = viewsOf(target, probes);
  const tabs = [...views, { value: 'probes', label: 'Probes' }];
  const [tab, setTab] = useChoice(
    'view',
    tabs.map(({ value }) => value),
  );
  const [slice, setSlice] = useParam('slice');
  const choice = useMetricChoice();
  const view = views.find(({ value }) => value === tab);
  const sliced = probes.find(({ per }) => per.some(isChoosable));

  function lensesOf(probe: Probe): Lens[] {
    if (view?.takes) return probe.per.filter(view.takes).map((per) => ({ per }));
    return slice && sliced ? probe.per.filter(isChoosable).map((per) => ({ per, slice })) : [usualLens(probe)];
  }

  // Ungrouped probes first: they give the picture that groups then explain.
  const panels = panelsOf(
    [...probes].sort((a, b) => a.groupBy.length - b.groupBy.length),
    choice.shownOf,
    lensesOf,
  );
  const isMeasured = probes.some(({ metrics }) => metrics.length > 0);
  return (
    <>
      <div className="view-bar">
        <Segmented tabs label="View" value={tab} onChange={setTab} options={tabs} />
        {view && (
          <div className="row">
            {!view.takes && sliced && <SliceFilter probe={sliced} value={slice} onChange={setSlice} />}
            <MetricChooser probes={probes} choice={choice} />
          </div>
        )}
      </div>
      {view ? panels.map((panel) => <view.Panel key={panel.key} panel={panel} />) : probeList}
      {view && panels.length === 0 && (
        <Card>
          <Empty icon={EyeOff} title={isMeasured ? 'No metrics to show in this view' : 'Nothing has been measured yet'}>
            {isMeasured
              ? 'Choose some with the metrics button above, or run the probes.'
              : 'The monitor runs a new probe within seconds. You can also run it yourself.'}
          </Empty>
        </Card>
      )}
    </>
  );
}
