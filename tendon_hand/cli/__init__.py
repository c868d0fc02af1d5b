"""`tendon-hand`: parses, calls the library, prints. Verbs import the library late, so that --help is quick."""
