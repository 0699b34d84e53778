import type { JsonProperty, OptionsProperty, ScalarProperty } from '@millrace/node-kit/description';
import { isExpression } from '@millrace/node-kit/visibility';
import type { ReactNode } from 'react';
import { CodeEditor } from '../code/code-editor.tsx';
import type { Language } from '../code/extensions.ts';
import { Check } from '../ui/form.tsx';
import { ChoiceControl, ChoicesControl, NumberControl, TextControl } from './controls.tsx';
import { useNodeForm } from './form-context.ts';
import { PickControl } from './pick-lists.tsx';
import { asText, type Control, ValueField } from './value-field.tsx';

type Scalar = ScalarProperty | JsonProperty | OptionsProperty;

/** Source code is text that is never an expression. Its name tells its language. */
function languageOf(property: Scalar): Language | undefined {
  if (property.type === 'json') return 'json';
  if (property.type !== 'string') return undefined;
  if (property.evaluation === 'embedded' || property.evaluation === 'pieces') return 'template';
  if (property.evaluation !== 'never') return undefined;
  if (/^python/i.test(property.name)) return 'python';
  return /code$/i.test(property.name) ? 'javascript' : property.name.startsWith('json') ? 'json' : undefined;
}

function FixedControl({ property, ...control }: Control & { property: Scalar }): ReactNode {
  const { readOnly, evaluator } = useNodeForm();
  const language = languageOf(property);
  if (language)
    return (
      <CodeEditor
        {...control}
        language={language}
        value={asText(control.value)}
        around={evaluator}
        readOnly={readOnly}
      />
    );
  switch (property.type) {
    case 'boolean':
      return <Check label={control.label} checked={control.value === true} onChange={control.onChange} />;
    case 'number':
      return <NumberControl {...control} />;
    case 'options':
      return <ChoiceControl {...control} options={property.options} />;
    case 'multiOptions':
      return <ChoicesControl {...control} options={property.options} />;
    case 'dateTime':
      return <TextControl {...control} placeholder="2027-01-31T12:00:00" />;
    default:
      return <PickControl {...control} list={property.pickList} />;
  }
}

export function ScalarField({
  property,
  ...rest
}: Control & { property: Scalar; tools?: ReactNode; bare?: boolean }): ReactNode {
  const isText = property.type === 'string' || property.type === 'json' || property.type === 'dateTime';
  const isNever = 'evaluation' in property && property.evaluation === 'never';
  const labelsItself = property.type === 'boolean' && !isExpression(rest.value);
  return (
    <ValueField
      description={property.description}
      fixed={isNever || (property.noDataExpression && !isExpression(rest.value))}
      fromText={isText ? undefined : () => property.default}
      bare={labelsItself}
      {...rest}
    >
      {(control) => <FixedControl {...control} property={property} />}
    </ValueField>
  );
}
