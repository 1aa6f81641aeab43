dist_man_MANS = doc/ravine.1
dist_doc_DATA =
dist_doc_DATA += doc/reference.md
dist_doc_DATA += doc/scripting.md
dist_doc_DATA += doc/screen.md doc/screen.png
dist_doc_DATA += doc/files.md
dist_doc_DATA += doc/models.md doc/firmware.md
