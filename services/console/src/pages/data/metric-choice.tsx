import { useState } from 'react';
import { Sliders } from 'react-feather';
import { useLocation } from 'react-router-dom';
import { Button, Checkbox, Dialog, SearchBox, useSetParams } from '../../kit';
import { isBreaching } from './points/point';
import { probeDraftOf } from './probes/probe-draft';
import { Probe } from './target';

/** `*.nulls` on a wide table gives hundreds. Beyond these, only those in breach show until they are chosen. */
const USUALLY_SHOWN = 12;
const ALL = '*';

export interface MetricChoice {
  shownOf(probe: Probe): string[];
  /** A metric for which `isShown` is undefined stays as it is. */
  set(probes: Probe[], isShown: (probe: Probe, metric: string) => boolean | undefined): void;
}

/** In the order that the probe lists them, and then those that it found by itself. */
function namesOf({ metrics, definition }: Probe): string[] {
  const measured = new Set(metrics.map(({ metric }) => metric));
  const listed = probeDraftOf(definition).metrics.map(({ name }) => name);
  return [...new Set([...listed.filter((name) => measured.has(name)), ...measured])];
}

const usualOf = (probe: Probe): string[] =>
  namesOf(probe).filter(
    (metric, index) =>
      index < USUALLY_SHOWN || probe.latest.some((point) => point.metric === metric && isBreaching(point)),
  );

/** `?show.PROBE=a&show.PROBE=b` adds to the usual metrics and `hide.PROBE` takes from them. `*` stands for all. */
export function useMetricChoice(): MetricChoice {
  const search = new URLSearchParams(useLocation().search);
  const setParams = useSetParams();
  function shownOf(probe: Probe): string[] {
    const [show, hide] = ['show', 'hide'].map((verb) => search.getAll(`${verb}.${probe.name}`));
    const base = show.includes(ALL) ? namesOf(probe) : hide.includes(ALL) ? [] : usualOf(probe);
    return namesOf(probe).filter((name) => show.includes(name) || (base.includes(name) && !hide.includes(name)));
  }
  return {
    shownOf,
    set(probes, isShown) {
      const changes = probes.flatMap((probe) => {
        const [names, before] = [namesOf(probe), shownOf(probe)];
        const wanted = names.filter((name) => isShown(probe, name) ?? before.includes(name));
        return Object.entries(shortestSpelling(wanted, usualOf(probe), names)).map(([verb, list]) => [
          `${verb}.${probe.name}`,
          list,
        ]);
      });
      setParams(Object.fromEntries(changes));
    },
  };
}

/** Hundreds of names would make an address longer than servers take. */
function shortestSpelling(wanted: string[], usual: string[], all: string[]): { show: string[]; hide: string[] } {
  const without = (names: string[], others: string[]): string[] => names.filter((name) => !others.includes(name));
  return [
    { show: without(wanted, usual), hide: without(usual, wanted) },
    { show: wanted, hide: [ALL] },
    { show: [ALL], hide: without(all, wanted) },
  ].sort((a, b) => a.show.length + a.hide.length - b.show.length - b.hide.length)[0];
}

export function MetricChooser({ probes, choice }: { probes: Probe[]; choice: MetricChoice }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const [search = '', setSearch] = useState<string>();
  const matches = (metric: string): boolean => metric.toLowerCase().includes(search.trim().toLowerCase());
  const matching = (probe: Probe): string[] => namesOf(probe).filter(matches);
  const setAll = (shown: boolean): void => choice.set(probes, (_, metric) => (matches(metric) ? shown : undefined));
  return (
    <>
      <Button icon={Sliders} onClick={() => setOpen(true)}>
        {probes.flatMap(choice.shownOf).length} of {probes.flatMap(namesOf).length} metrics
      </Button>
      {isOpen && (
        <Dialog
          title="Metrics to show"
          onClose={() => setOpen(false)}
          actions={
            <>
              <Button onClick={() => setAll(true)}>Show all</Button>
              <Button onClick={() => setAll(false)}>Hide all</Button>
            </>
          }
        >
          <SearchBox label="Search metrics" value={search} onChange={setSearch} />
          {probes
            .filter((probe) => matching(probe).length > 0)
            .map((probe) => {
              const shown = choice.shownOf(probe);
              return (
                <div key={probe.name} className="stack tight" role="group" aria-label={probe.name}>
                  <h3>{probe.name}</h3>
                  <div className="metric-options">
                    {matching(probe).map((metric) => (
                      <Checkbox
                        key={metric}
                        label={metric}
                        checked={shown.includes(metric)}
                        onChange={(checked) =>
                          choice.set([probe], (_, name) => (name === metric ? checked : undefined))
                        }
                      />
                    ))}
                  </div>
                </div>
              );
            })}
        </Dialog>
      )}
    </>
  );
}
