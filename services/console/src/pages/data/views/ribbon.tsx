import { Card, InTurn } from '../../../kit';
import { History } from '../points/history';
import { valueText } from '../points/point';
import { Status } from '../points/value';
import { describeLens, Panel } from './panel';

/** The history of every chosen metric, one under another. */
export function RibbonPanel({ panel }: { panel: Panel }): JSX.Element {
  const { probe, lens, metrics } = panel;
  return (
    <Card title={probe.name} note={describeLens(panel)} flush>
      {metrics.map((metric) => {
        const latest = probe.latest.filter(
          (point) => point.metric === metric && point.per === lens.per && (lens.slice ?? point.slice) === point.slice,
        );
        return (
          <div key={metric} className="ribbon-row">
            <div>
              <h3>{metric}</h3>
              {latest.length === 1 && latest[0].value !== null && <p className="tile-value">{valueText(latest[0])}</p>}
              {latest.length === 1 && <Status status={latest[0].status} />}
            </div>
            <InTurn height={154}>
              <History probe={probe.name} metric={metric} lens={lens} height={130} />
            </InTurn>
          </div>
        );
      })}
    </Card>
  );
}
