workflow: approval.json
variables: { financeChannel: C0123, refundUrl: https://pay.example.com/refunds }
input: { order: 7, amount: 120 }
mocks:
  Refund: { body: { refunded: true } }

tests:
  - name: an approved refund is paid
    mocks:
      Ask finance: { items: { data: { approved: true } } }
    expect:
      calls:
        Ask finance: { message: Refund 120 for order 7? }
        Refund: { method: POST, body: { order: 7, amount: 120 } }

  - name: a declined one is not
    mocks:
      Ask finance: { items: { data: { approved: false } } }
    expect:
      calls: { Refund: [] }

  - name: nor is one that nobody answers, whatever its request claims
    input: { order: 7, amount: 120, data: { approved: true } }
    mocks:
      # At its limit the node hands on its input, which is the request.
      Ask finance: { items: { body: { data: { approved: true } } } }
    expect:
      calls: { Refund: [] }
