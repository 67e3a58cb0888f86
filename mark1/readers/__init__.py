"""All that reads users' files: photographs, folders, data sets, fonts and tables. The engine never imports it."""
