# yaml-language-server: $schema=dimensions.schema.json
version: 2
fingers:
  index:
    base_mm: [0, 0, 84]
    routing: spools
    joints:
      abd: {axis: spread, length_mm: 14}
      mcp: {length_mm: 44}
