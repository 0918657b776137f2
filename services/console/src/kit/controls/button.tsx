import { ButtonHTMLAttributes, ReactNode } from 'react';
import { Icon, Loader } from 'react-feather';
import { Link } from '../address';
import { useIsOperator } from '../data/hooks';
import { classes } from '../tone';

interface Look {
  variant?: 'primary' | 'danger' | 'quiet';
  small?: boolean;
  icon?: Icon;
}

export interface ButtonProps extends Look, ButtonHTMLAttributes<HTMLButtonElement> {
  busy?: boolean;
  /** Disabled for viewers, with the reason. */
  operator?: boolean;
}

export function Button({
  variant,
  small,
  icon,
  busy,
  operator,
  disabled,
  title,
  children,
  ...rest
}: ButtonProps): JSX.Element {
  const refused = !useIsOperator() && operator;
  const ButtonIcon = busy ? Loader : icon;
  return (
    <button
      type="button"
      className={classes(
        'button',
        variant,
        small && 'small',
        busy && 'busy',
        icon && 'with-icon',
        !children && 'icon-only',
      )}
      disabled={disabled || busy || refused}
      title={refused ? "This needs an operator's token" : title}
      {...rest}
    >
      {ButtonIcon && <ButtonIcon size={15} aria-hidden />}
      {children}
    </button>
  );
}

export function LinkButton({
  to,
  variant,
  small,
  icon: LinkIcon,
  children,
}: Look & { to: string; children: ReactNode }): JSX.Element {
  return (
    <Link to={to} className={classes('button', variant, small && 'small')}>
      {LinkIcon && <LinkIcon size={15} aria-hidden />}
      {children}
    </Link>
  );
}
