import type { CollectionProperty, FixedCollectionProperty, Property } from '@millrace/node-kit/description';
import type { Level } from '@millrace/node-kit/visibility';
import { Plus, X } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { Hint } from '../ui/form.tsx';
import { Select } from '../ui/select.tsx';
import { Assignments } from './assignments.tsx';
import { Conditions } from './conditions.tsx';
import { useNodeForm } from './form-context.ts';
import { Locator, Mapper } from './resources.tsx';
import { Group, listOf, omit, Rows, type Values, valuesOf } from './rows.tsx';
import { ScalarField } from './scalar.tsx';
import type { Control } from './value-field.tsx';

interface Props<P extends Property> extends Control {
  property: P;
  /** The level that the property is on. */
  level: Level;
  tools?: ReactNode;
}

const shownOf = (level: Level): Property[] => level.properties.filter((each) => level.shown(each.name) === each);

/** A choice of one, which nobody has to make. */
function isForegone(property: Property, given: unknown): boolean {
  return (
    property.type === 'options' &&
    property.options.length === 1 &&
    (given ?? property.default) === property.options[0]!.value
  );
}

/** Options, of which only those that were added are shown. */
function Collection({ property, level, value, onChange }: Props<CollectionProperty>): ReactNode {
  const { readOnly } = useNodeForm();
  const given = valuesOf(value);
  const inner = level.below(property.options, given);
  const { added = [], offered = [] } = Object.groupBy(shownOf(inner), ({ name }) =>
    name in given ? 'added' : 'offered',
  );
  return (
    <>
      {added.map((option) => (
        <Parameter
          key={option.name}
          property={option}
          level={inner}
          label={option.displayName}
          value={given[option.name]}
          onChange={(changed) => onChange({ ...given, [option.name]: changed })}
          tools={
            !readOnly && (
              <IconButton
                icon={X}
                label={`Remove ${option.displayName}`}
                onClick={() => onChange(omit(given, option.name))}
              />
            )
          }
        />
      ))}
      {readOnly && added.length === 0 && <small>None</small>}
      {!readOnly && offered.length > 0 && (
        <Select<Property | undefined>
          aria-label={`Add to ${property.displayName}`}
          className="add"
          value={undefined}
          options={[[undefined, 'Add an option'], ...offered.map((option) => [option, option.displayName] as const)]}
          onChange={(option) => option && onChange({ ...given, [option.name]: option.default })}
        />
      )}
    </>
  );
}

function FixedCollection({ property, level, value, onChange }: Props<FixedCollectionProperty>): ReactNode {
  const given = valuesOf(value);
  return property.options.map(({ name, displayName, values }) => {
    const set = (changed: unknown): void => onChange({ ...given, [name]: changed });
    const row = (each: unknown, change: (row: Values) => void): ReactNode => (
      <Parameters level={level.below(values, valuesOf(each))} onChange={change} />
    );
    const noun = displayName === property.displayName ? 'Row' : displayName;
    return (
      <Fragment key={name}>
        {property.typeOptions?.multipleValues ? (
          <Rows<unknown> noun={noun} rows={listOf(given[name])} onChange={set} fresh={() => ({})}>
            {row}
          </Rows>
        ) : name in given ? (
          row(given[name], set)
        ) : (
          <Button icon={Plus} kind="quiet" className="add" onClick={() => set({})}>
            {`Set ${displayName.toLowerCase()}`}
          </Button>
        )}
      </Fragment>
    );
  });
}

function Parameter(props: Props<Property>): ReactNode {
  const { property, label, value, onChange, tools } = props;
  const group = (content: ReactNode): ReactNode => (
    <Group label={label} tools={tools}>
      {property.description && <Hint text={property.description} />}
      {content}
    </Group>
  );
  switch (property.type) {
    case 'collection':
      return group(<Collection {...props} property={property} />);
    case 'fixedCollection':
      return group(<FixedCollection {...props} property={property} />);
    case 'filter':
      return group(<Conditions {...props} />);
    case 'assignmentCollection':
      return group(<Assignments {...props} />);
    case 'resourceMapper':
      return group(<Mapper {...props} property={property} />);
    case 'resourceLocator':
      return <Locator {...props} property={property} />;
    default: {
      const scalar = property as Parameters<typeof ScalarField>[0]['property'];
      if (!('typeOptions' in property && property.typeOptions?.multipleValues)) {
        return <ScalarField property={scalar} label={label} value={value} onChange={onChange} tools={tools} />;
      }
      return group(
        <Rows<unknown> noun="Value" rows={listOf(value)} onChange={onChange} fresh={() => ''}>
          {(each, change) => (
            <ScalarField
              bare
              property={{ ...scalar, description: undefined }}
              label={label}
              value={each}
              onChange={change}
            />
          )}
        </Rows>,
      );
    }
  }
}

/** The form for one level of a node's parameters. What it does not show, it leaves as it is. */
export function Parameters({ level, onChange }: { level: Level; onChange: (values: Values) => void }): ReactNode {
  return shownOf(level)
    .filter((property) => !isForegone(property, level.given[property.name]))
    .map((property) => (
      <Parameter
        key={property.name}
        property={property}
        level={level}
        label={property.displayName}
        value={level.given[property.name] ?? property.default}
        onChange={(value) => onChange({ ...level.given, [property.name]: value })}
      />
    ));
}
