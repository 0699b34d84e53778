workflow: orders.json
input: { id: 7, email: ada@example.com, total: '120.50', coupon: SPRING }

tests:
  - name: an order becomes a row, and one that is there already is skipped
    mocks:
      Store: { items: { id: '7' } }
    expect:
      response: { status: 200 }
      calls:
        Store:
          table: orders
          columns: { value: { id: 7, email: ada@example.com, total: '120.50' } }
          options: { skipOnConflict: true }

  - name: the insert is tried again while the database is away
    mocks:
      Store: [{ error: Connection refused }, { error: Connection refused }, { items: { id: '7' } }]
    expect:
      output: { id: '7' }

  - name: an order that cannot be stored fails with the cause
    mocks:
      Store: { error: relation "public.orders" does not exist }
    expect:
      error: does not exist
