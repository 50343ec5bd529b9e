"""What is put into the text. The compiler itself reports the loads and stores."""
