"""Pages for people. They are rendered here and work as plain HTML; scripts only improve them."""
