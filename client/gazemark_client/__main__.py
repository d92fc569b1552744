from gazemark_client.command import main

main()
