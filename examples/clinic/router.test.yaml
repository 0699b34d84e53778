# From the request to the task, through every workflow. Run it with: millrace test examples/clinic
workflow: router.json
now: 2027-03-01T09:00:00Z

tests:
  - name: a new appointment is to be confirmed by tomorrow
    input: { collection: appointments, _event: created, id: a1, member: { email: ada@example.com } }
    expect:
      response: { status: 200 }
      output:
        - title: Confirm the appointment
          team: reception
          source: appointments/a1
          contact: ada@example.com
          dueOn: '2027-03-02'

  - name: a completed visit is followed up after a week
    input: { collection: appointments, _event: updated, id: a1, _diff: { status: { old: booked, new: completed } } }
    expect:
      output: { title: Ask how the visit went, team: care, dueOn: '2027-03-08' }

  - name: a cancelled visit is offered another time
    input: { collection: appointments, _event: updated, id: a1, _diff: { status: { old: booked, new: cancelled } } }
    expect:
      output: { title: Offer another time, team: reception }

  - name: a deleted appointment frees its slot today
    input: { collection: appointments, _event: deleted, id: a1 }
    expect:
      output: { title: Offer the slot to the waiting list, dueOn: '2027-03-01' }

  - name: an update to anything but the status opens no task
    input: { collection: appointments, _event: updated, id: a1, _diff: { room: { old: 1, new: 2 } } }
    expect:
      nodes: { Task: [] }

  - name: a new member is welcomed
    input: { collection: members, _event: created, id: m1, member: { email: ada@example.com } }
    expect:
      output: { title: Send the welcome pack, source: members/m1, contact: ada@example.com }

  - name: a member who becomes active gets an intake visit
    input: { collection: members, _event: updated, id: m1, _diff: { status: { old: new, new: active } } }
    expect:
      output: { title: Book the intake visit, team: care }

  - name: a member who lapses is asked to renew
    input: { collection: members, _event: updated, id: m1, _diff: { status: { old: active, new: lapsed } } }
    expect:
      output: { title: Ask about renewing, team: billing }

  - name: a deleted member's records are archived
    input: { collection: members, _event: deleted, id: m1 }
    expect:
      output: { title: Archive the records, team: records, dueOn: '2027-03-31' }

  - name: an unknown collection fails aloud
    input: { collection: invoices, _event: created, id: i1 }
    expect:
      error: No workflow handles the collection "invoices"
