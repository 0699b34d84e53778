workflow: digest.json
now: 2027-07-02T07:00:00Z
variables: { digestTo: sales@example.com }
mocks:
  Mail: { items: { accepted: [sales@example.com] } }

tests:
  - name: yesterday's customers go out in one mail
    mocks:
      Best customers:
        items:
          - { email: ada@example.com, orders: '2', total: '140.50' }
          - { email: bob@example.com, orders: '1', total: '15.00' }
    expect:
      calls:
        Best customers:
          query: |-
            SELECT email, count(*) AS orders, sum(total) AS total
            FROM orders
            WHERE received_at >= 2027-07-01T00:00:00.000+01:00 AND received_at < 2027-07-02T00:00:00.000+01:00
            GROUP BY email
            ORDER BY total DESC
            LIMIT 20
        Mail: { toEmail: sales@example.com, subject: Best customers of 2027-07-01 }

  - name: a day without orders sends nothing
    mocks:
      Best customers: { items: [] }
    expect:
      calls: { Mail: [] }
