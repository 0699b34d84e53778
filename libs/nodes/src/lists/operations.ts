import { type Property, selector, shownWhen } from '@millrace/node-kit';

/**
 * `resource`, `operation`, and the properties of each operation. The first of each is the default. A property that
 * several operations of a resource share is listed once.
 */
export function operationProperties<Operation extends { label: string }>(
  resources: Record<string, Record<string, Operation>>,
  propertiesOf: (operation: Operation) => Property[],
): Property[] {
  const names = Object.keys(resources).map((name) => [name, name[0]!.toUpperCase() + name.slice(1)]);
  return [
    selector('resource', 'Resource', Object.fromEntries(names) as Record<string, string>),
    ...Object.entries(resources).flatMap(([resource, operations]) => {
      const entries = Object.entries(operations);
      const labels = Object.fromEntries(entries.map(([name, { label }]) => [name, label]));
      const users = new Map<Property, string[]>();
      for (const [name, operation] of entries) {
        for (const property of propertiesOf(operation)) users.set(property, [...(users.get(property) ?? []), name]);
      }
      const own = [...users].flatMap(([property, operation]) => shownWhen({ operation }, [property]));
      // What is said of the message comes before how it is sent.
      const ordered = own.toSorted((a, b) => Number(a.type === 'collection') - Number(b.type === 'collection'));
      return shownWhen({ resource: [resource] }, [selector('operation', 'Operation', labels), ...ordered]);
    }),
  ];
}
