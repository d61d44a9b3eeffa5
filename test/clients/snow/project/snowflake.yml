definition_version: "2"
mixins:
  shared:
    stage: <! stage !>
    runtime: "3.11"
    artifacts: [{ src: app/, dest: app }]
entities:
  greet:
    type: function
    meta: { use_mixins: [shared] }
    handler: routines.greet
    signature: [{ name: name, type: string }]
    returns: string
  count_rows:
    type: procedure
    meta: { use_mixins: [shared] }
    handler: routines.count_rows
    signature: [{ name: name, type: string }]
    returns: int
