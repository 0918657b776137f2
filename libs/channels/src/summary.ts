import type {
  BreachingPoint,
  BreachNotice,
  BreachNotification,
  FaultNotification,
  GroupKey,
  Notification,
  Severity,
} from './notification';
import { isNews } from './notification';

export type Tone = Severity | 'resolved';

/** A notification in words. Every string is one line of plain text, which each channel escapes in its own way. */
export interface Summary {
  title: string;
  /** One for each group, news first. */
  sections: Section[];
}

export interface Section {
  heading: string;
  tone: Tone;
  /** The worst point, or what happened. */
  lead: string;
  otherPoints: string[];
  footer: string;
  url?: string;
}

const RESOLUTIONS = {
  fixed: 'Fixed: no point is out of bounds any longer.',
  aged_out: 'Aged out: its points are no longer checked. They were not repaired.',
  accepted: 'Accepted as the new normal.',
};
const CHANGES: Record<string, string> = { opened: 'new', escalated: 'was a warning', grown: 'more points' };

export function summarize(notification: Notification): Summary {
  if (notification.type === 'test') return { title: 'Test from Weir: this channel works', sections: [] };
  return notification.type === 'breach' ? summarizeBreaches(notification) : summarizeFault(notification);
}

export function describeGroup(group: GroupKey): string {
  const parts = Object.keys(group)
    .sort()
    .map((column) => `${column}=${describeGroupValue(group[column])}`);
  return oneLine(parts.join(', '));
}

/** Never empty, and a text is quoted where it could be taken for a missing value. */
export function describeGroupValue(value: unknown): string {
  return typeof value === 'string' && value.trim() !== '' && value !== 'null' ? value : JSON.stringify(value);
}

/** Cuts between characters, never inside a surrogate pair. */
export function shorten(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

function summarizeBreaches({ probe, metric, target, breaches }: BreachNotification): Summary {
  const rank = ({ change, severity }: BreachNotice): number =>
    (isNews(change) ? 0 : 2) + (severity === 'error' ? 0 : 1);
  const sections = [...breaches]
    .sort((a, b) => rank(a) - rank(b))
    .map((breach) => ({ ...breachSection(metric, breach), url: breach.url }));
  const open = sections.filter(({ tone }) => tone !== 'resolved');
  const tone = open.length === 0 ? 'resolved' : open.some(({ tone }) => tone === 'error') ? 'error' : 'warning';
  const groups = open.length > 1 ? `, ${open.length} groups` : '';
  return { title: oneLine(`[${tone}] ${metric} of ${target} (probe ${probe})${groups}`), sections };
}

function breachSection(metric: string, { id, group, change, severity, resolution, points }: BreachNotice): Section {
  const name = describeGroup(group) || oneLine(metric);
  if (resolution)
    return {
      heading: `${name}: resolved`,
      tone: 'resolved',
      lead: RESOLUTIONS[resolution],
      otherPoints: [],
      footer: `Breach ${id}`,
    };
  const [lead, ...otherPoints] = points.map(describePoint);
  return {
    heading: `${name}: ${severity}${change in CHANGES ? ` (${CHANGES[change]})` : ''}`,
    tone: severity,
    lead,
    otherPoints,
    footer: `Breach ${id}. Silence it with "weir mute ${id} --for 24h", or accept it with "weir accept ${id}".`,
  };
}

function describePoint({ slice, value, message }: BreachingPoint): string {
  // Most messages begin with the value, perhaps rounded.
  const namesValue = Math.abs(parseFloat(message) - Number(value)) <= 1e-3 * Math.abs(Number(value));
  const reading = value === null || namesValue ? message : `${value} (${message})`;
  return oneLine(slice === '' ? reading : `${slice}: ${reading}`);
}

function summarizeFault({ change, kind, name, part, code, severity, message, cure }: FaultNotification): Summary {
  const tone = change === 'resolved' ? 'resolved' : severity;
  const heading = oneLine(`${kind} ${name}${part && ` (${part})`}`);
  const [lead, footer] = tone === 'resolved' ? [`Over. It was: ${message}`, code] : [message, cure];
  return {
    title: `[${tone}] ${heading}: ${code}`,
    sections: [{ heading, tone, lead: oneLine(lead), otherPoints: [], footer: oneLine(footer) }],
  };
}

/** Data can hold line breaks and terminal escapes, with which it could pass for a line of ours. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
}

export function countOthers({ otherPoints: { length } }: Section): string {
  return length === 0 ? '' : `and ${length} other ${length === 1 ? 'point' : 'points'}`;
}
