// The controls that all pages share.
import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import type { Light, Tone } from "../shared/light";
import { visible } from "../shared/text";
import type { Task } from "./host";

type Children = { children?: ComponentChildren };

export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

/** Anything that a colleague, the relay or a file name has a say in. */
export function Plain({ text }: { text: string }): VNode {
  return <bdi>{visible(text)}</bdi>;
}

export function Badge({ light }: { light: Light }): VNode {
  return (
    <span class={`light ${light.tone}`}>
      <Icon name={light.icon} />
      <Plain text={light.label} />
    </span>
  );
}

export function Avatar({ name }: { name: string }): VNode {
  return (
    <span class="avatar" aria-hidden="true">
      {name.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? "?"}
    </span>
  );
}

type ButtonProps = Children & { primary?: boolean; icon?: string; onClick?: () => unknown };

/** Without `onClick` it submits its form. */
export function Button({ primary, icon, onClick, children }: ButtonProps): VNode {
  const type = onClick ? "button" : "submit";
  return (
    <button type={type} class={primary ? "button primary" : "button"} onClick={onClick}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function Form({ onSubmit, children }: Children & { onSubmit: () => unknown }): VNode {
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit();
  };
  return <form onSubmit={submit}>{children}</form>;
}

type FieldProps = {
  label: string;
  value: string;
  onInput: (value: string) => void;
  hint?: string;
  placeholder?: string;
  secret?: boolean;
  required?: boolean;
};

export function Field({ label, hint, secret, onInput, ...rest }: FieldProps): VNode {
  const id = useId();
  const shared = {
    ...rest,
    id,
    autocomplete: "off",
    spellcheck: false,
    "aria-describedby": hint && `${id}-hint`,
    onInput: (event: { currentTarget: HTMLInputElement }) => onInput(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {secret ? <input type="password" {...shared} /> : <input type="text" {...shared} />}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type CheckboxProps = Children & { checked: boolean; onChange: (checked: boolean) => unknown };

export function Checkbox({ checked, onChange, children }: CheckboxProps): VNode {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

type SearchProps = { label: string; value: string; onInput: (value: string) => void };

export function Search({ label, value, onInput }: SearchProps): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

export function Callout({ tone, text, children }: Children & { tone: Tone; text: string }): VNode {
  const icon = tone === "bad" ? "error" : tone === "attention" ? "warning" : "info";
  return (
    <div class={`callout ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={icon} />
      <p>
        <Plain text={text} />
      </p>
      {children}
    </div>
  );
}

/** How a task is going, or how it went. */
export function Feedback({ task }: { task: Task }): VNode | null {
  if (task.busy) return <progress aria-label="Working" />;
  if (task.failure) return <Callout tone="bad" text={task.failure.message} />;
  return task.note ? <Callout tone="busy" text={task.note} /> : null;
}

type SectionProps = Children & { title: string; summary: string };

export function Section({ title, summary, children }: SectionProps): VNode {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p class="muted">{summary}</p>
      </header>
      <div class="stack">{children}</div>
    </section>
  );
}

export function Empty({
  icon,
  title,
  children,
}: Children & { icon: string; title: string }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

export function Time({ value }: { value: string }): VNode {
  const date = new Date(value);
  if (Number.isNaN(date.getTime())) return <Plain text={value} />;
  const isToday = date.toDateString() === new Date().toDateString();
  return (
    <time dateTime={value} title={date.toLocaleString()}>
      {(isToday ? CLOCK : DAY).format(date)}
    </time>
  );
}
