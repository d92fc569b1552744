from gazemark.cli import main

main(prog_name="gazemark")
