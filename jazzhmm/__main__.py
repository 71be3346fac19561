from jazzhmm.cli import main

main()
