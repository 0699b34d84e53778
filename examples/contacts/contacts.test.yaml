workflow: contacts.json
variables:
  contactsSheet: https://docs.google.com/spreadsheets/d/abc/edit
  lookupUrl: https://people.example.com/lookup
mocks:
  New contacts: { items: [{ email: ada@example.com }, { email: bob@example.com }] }
  Save the company: { items: {} }
  Mark as failed: { items: {} }

tests:
  - name: each new contact gets its company
    mocks:
      Look up: [{ body: { company: Analytical } }, { body: { company: Builders } }]
    expect:
      calls:
        Look up: [{ query: { email: ada@example.com } }, { query: { email: bob@example.com } }]
        Save the company:
          - columns: { value: { email: ada@example.com, company: Analytical, status: done } }
          - columns: { value: { email: bob@example.com, company: Builders, status: done } }

  - name: only the contact that met the rate limit is looked up again
    mocks:
      Look up:
        - { body: { company: Analytical } }
        - { status: 429, headers: { retry-after: '30' } }
        - { body: { company: Builders } }
    expect:
      calls:
        Look up:
          - query: { email: ada@example.com }
          - query: { email: bob@example.com }
          - query: { email: bob@example.com }
        Mark as failed: []

  - name: an unknown contact is marked, and holds up no other
    mocks:
      Look up: [{ body: { company: Analytical } }, { status: 404 }]
    expect:
      calls:
        Save the company: { columns: { value: { email: ada@example.com } } }
        Mark as failed: { columns: { value: { email: bob@example.com, status: failed } } }
