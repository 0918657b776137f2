import { Input, Output } from '@weir/api-contract';
import { ReactNode, useEffect, useState } from 'react';
import { useAction } from '../data/hooks';
import { ChangeView } from '../display/changes';
import { Notice, Skeleton } from '../display/states';
import { Prose } from '../display/text';
import { Button } from './button';
import { Dialog } from './dialog';
import { toast } from './toasts';

export type CatalogEdit = Omit<Input<'editCatalog'>['body'], 'dryRun' | 'baseVersion'>;

interface CatalogDialogProps {
  title: string;
  edit: CatalogEdit;
  /** The version of the catalog that the form started from, so that a colleague's edit is not overwritten unseen. */
  baseVersion?: number;
  wide?: boolean;
  onClose(): void;
  onSaved?(): void;
  /** The form. Without one the dialog opens on the review. */
  children?: ReactNode;
}

function Review({ changes, steps, notices }: Output<'editCatalog'>): JSX.Element {
  return (
    <>
      {changes.length === 0 && <Notice tone="neutral" title="This changes nothing" />}
      {changes.map((change) => (
        <ChangeView key={`${change.section}/${change.name}`} change={change} />
      ))}
      {steps.length > 0 && (
        <Notice title="In the database">
          <ul>
            {steps.map((step) => (
              <li key={step}>
                <Prose text={step} />
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {notices.map((notice) => (
        <Notice key={notice} tone="warn">
          <Prose text={notice} />
        </Notice>
      ))}
    </>
  );
}

/** Every edit of the catalog: a form, then a dry run that shows what would change, then the change. */
export function CatalogDialog({
  title,
  edit,
  wide,
  onClose,
  onSaved,
  children,
  ...props
}: CatalogDialogProps): JSX.Element {
  const [baseVersion] = useState(props.baseVersion);
  const trial = useAction('editCatalog');
  const saving = useAction('editCatalog');
  const review = (): void => trial.mutate({ body: { ...edit, baseVersion, dryRun: true } });
  // eslint-disable-next-line react-hooks/exhaustive-deps -- Once, on opening.
  useEffect(() => (children ? undefined : review()), []);

  function save(): void {
    saving.mutate(
      { body: { ...edit, baseVersion } },
      {
        onSuccess({ version }) {
          toast(`Saved as version ${version} of the catalog`);
          onClose();
          onSaved?.();
        },
      },
    );
  }

  function back(): void {
    trial.reset();
    saving.reset();
  }

  const submit = trial.data
    ? { label: 'Apply', onSubmit: save, busy: saving.isLoading, disabled: trial.data.changes.length === 0 }
    : { label: children || !trial.error ? 'Review' : 'Try again', onSubmit: review, busy: trial.isLoading };
  return (
    <Dialog
      title={title}
      wide={wide}
      onClose={onClose}
      submit={{ ...submit, operator: true }}
      actions={trial.data && children && <Button onClick={back}>Back</Button>}
      error={saving.error ?? trial.error}
    >
      {trial.data ? <Review {...trial.data} /> : children ?? (!trial.error && <Skeleton />)}
    </Dialog>
  );
}
