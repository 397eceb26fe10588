format: jb-book
root: book/index
parts:
  - caption: The book
    chapters:
      - file: notebooks/first-steps
      - file: notebooks/lstm-lightgbm
      - file: notebooks/mg-kelm
      - file: notebooks/look-ahead
      - file: notebooks/cnn-deep-forest
      - file: book/verdicts
  - caption: Beyond the papers
    chapters:
      - file: notebooks/comparison
      - file: notebooks/uncertainty
      - file: notebooks/blend
      - file: notebooks/own-data
  - caption: For a course
    chapters:
      - file: book/teaching
      - file: book/glossary
      - file: book/bibliography
  - caption: Manual
    chapters:
      - file: book/reference/install
      - file: book/reference/commands
      - file: book/reference/files
      - file: book/reference/models
      - file: book/reference/python
      - file: book/reference/deep-forest
      - file: book/reference/api
      - file: book/reference/data
      - file: book/reference/reproducing
      - file: book/reference/publishing
      - file: book/reference/architecture
      - file: book/reference/new-paper
      - file: book/reference/performance
