import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the working folder, which may be a stranger's

    from hatsim.cli.main import main

    main()
