"""`python -m deerstalker`."""

from deerstalker.cli import main

if __name__ == "__main__":
    main()
