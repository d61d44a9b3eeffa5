files_to_render: [snowflake.yml]
variables:
  - { name: stage, prompt: The stage to deploy to, type: string }
