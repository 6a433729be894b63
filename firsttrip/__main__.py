from firsttrip.cli.main import main

main()
