from beanchain.cli import main

main()
