import { InputHTMLAttributes, ReactNode, useId } from 'react';
import { Search } from 'react-feather';
import { Prose } from '../display/text';

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
  hint?: string;
}

export type Option<Value extends string = string> = Value | { value: Value; label: string };

const spellOut = <Value extends string>(options: readonly Option<Value>[]): { value: Value; label: string }[] =>
  options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option));

type Control = (attributes: { id: string; 'aria-describedby'?: string }) => ReactNode;

function Field({ label, hint, children }: { label: string; hint?: string; children: Control }): JSX.Element {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint && `${id}hint` })}
      {hint && (
        <span className="field-hint" id={`${id}hint`}>
          <Prose text={hint} />
        </span>
      )}
    </div>
  );
}

type TextFieldProps = FieldProps<string> & { suggestions?: string[] } & Omit<
    InputHTMLAttributes<HTMLInputElement>,
    'value' | 'onChange'
  >;

export function TextField({ label, hint, onChange, suggestions, ...rest }: TextFieldProps): JSX.Element {
  const listId = useId();
  return (
    <Field label={label} hint={hint}>
      {(attributes) => (
        <>
          <input
            spellCheck={false}
            autoComplete="off"
            list={suggestions && listId}
            onChange={(event) => onChange(event.target.value)}
            {...attributes}
            {...rest}
          />
          {suggestions && (
            <datalist id={listId}>
              {suggestions.map((each) => (
                <option key={each} value={each} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

/** For SQL and YAML. */
export function CodeField({
  label,
  hint,
  onChange,
  rows = 10,
  ...rest
}: FieldProps<string> & { rows?: number; placeholder?: string; required?: boolean }): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(attributes) => (
        <textarea
          spellCheck={false}
          wrap="off"
          rows={rows}
          onChange={(event) => onChange(event.target.value)}
          {...attributes}
          {...rest}
        />
      )}
    </Field>
  );
}

type ChoiceProps<Value extends string> = FieldProps<Value> & { options: readonly Option<Value>[] };

const optionTags = (options: readonly Option[]): JSX.Element[] =>
  spellOut(options).map(({ value, label }) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

export function SelectField<Value extends string>({
  label,
  hint,
  value,
  onChange,
  options,
  disabled,
}: ChoiceProps<Value> & { disabled?: boolean }): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(attributes) => (
        <select
          value={value}
          disabled={disabled}
          onChange={(event) => onChange(event.target.value as Value)}
          {...attributes}
        >
          {optionTags(options)}
        </select>
      )}
    </Field>
  );
}

/** A select for a toolbar, whose first option, such as "All tables", means no filter. */
export function Filter({
  label,
  all,
  value,
  onChange,
  options,
}: FieldProps<string | undefined> & { all: string; options: readonly Option[] }): JSX.Element {
  // A filter that came in the address must show, even if nothing has that name any more.
  const unlisted = value && !spellOut(options).some((option) => option.value === value) ? [value] : [];
  return (
    <select
      aria-label={label}
      className={value ? 'filter set' : 'filter'}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
    >
      {optionTags([{ value: '', label: all }, ...unlisted, ...options])}
    </select>
  );
}

export function SearchBox({ label, value, onChange }: FieldProps<string | undefined>): JSX.Element {
  return (
    <span className="search-box">
      <Search size={14} aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value ?? ''}
        onChange={(event) => onChange(event.target.value)}
      />
    </span>
  );
}

/** One of a few, side by side. With `tabs` it looks like the tabs of a page. */
export function Segmented<Value extends string>({
  label,
  value,
  onChange,
  options,
  tabs,
}: ChoiceProps<Value> & { tabs?: boolean }): JSX.Element {
  return (
    <div className={tabs ? 'tabs' : 'segmented'} role="group" aria-label={label}>
      {spellOut(options).map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}

interface ToggleProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Switch({ label, checked, onChange }: ToggleProps): JSX.Element {
  return (
    <label className="toggle">
      <input type="checkbox" role="switch" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

export function Checkbox({ label, hint, checked, onChange }: ToggleProps & { hint?: string }): JSX.Element {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      <span>
        {label}
        {hint && (
          <span className="field-hint">
            <Prose text={hint} />
          </span>
        )}
      </span>
    </label>
  );
}
