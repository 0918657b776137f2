import { ReactNode, useEffect, useId } from 'react';
import { ChevronRight } from 'react-feather';
import { Link } from '../address';
import { Switch } from '../controls/fields';
import { RangePicker } from '../controls/range-picker';
import { useHelp } from '../preferences';
import { classes } from '../tone';
import { Help } from './text';

interface PageProps {
  title: string;
  /** Beside the title, such as a state. */
  badge?: ReactNode;
  subtitle?: ReactNode;
  parents?: { label: string; to: string }[];
  /** Shows the time range picker. */
  ranged?: boolean;
  actions?: ReactNode;
  help?: ReactNode;
  children: ReactNode;
}

export function Page({
  title,
  badge,
  subtitle,
  parents = [],
  ranged,
  actions,
  help,
  children,
}: PageProps): JSX.Element {
  const [helpShown, setHelpShown] = useHelp();
  useEffect(() => {
    document.title = `${title} · Weir`;
  }, [title]);
  return (
    <div className="page">
      <header className="page-header">
        <div className="page-title">
          <div className="row">
            {parents.map(({ label, to }) => (
              <Link key={to} to={to} className="page-parent">
                {label}
                <ChevronRight size={16} aria-hidden />
              </Link>
            ))}
            <h1>{title}</h1>
            {badge}
          </div>
          {subtitle && <p className="muted">{subtitle}</p>}
        </div>
        <div className="row">
          <Switch label="Show help" checked={helpShown} onChange={setHelpShown} />
          {ranged && <RangePicker />}
          {actions}
        </div>
      </header>
      <Help>{help}</Help>
      {children}
    </div>
  );
}

interface CardProps {
  title?: string;
  /** In small print after the title. */
  note?: string;
  subtitle?: ReactNode;
  help?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table that runs from edge to edge. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, note, subtitle, help, actions, flush, children }: CardProps): JSX.Element {
  const titleId = useId();
  return (
    <section className={classes('card', flush && 'flush')} aria-labelledby={title ? titleId : undefined}>
      {(title || actions) && (
        <header className="card-header">
          <div>
            <h2 id={titleId}>
              {title} {note && <span className="title-note">{note}</span>}
            </h2>
            {subtitle && <p className="muted">{subtitle}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
          <Help>{help}</Help>
        </header>
      )}
      <div className="card-body">{children}</div>
    </section>
  );
}

/** At most this many columns, and fewer on a narrow screen. */
export function Grid({ columns = 2, children }: { columns?: 2 | 3; children: ReactNode }): JSX.Element {
  return <div className={`grid grid-${columns}`}>{children}</div>;
}
