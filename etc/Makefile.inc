# Samples to copy. None goes into $(sysconfdir), where it would be taken for the administrator's choice.
dist_pkgdata_DATA = \
	etc/expense.bpmn \
	etc/leave.xml \
	etc/log4crc \
	etc/osworkflow-memory.xml \
	etc/osworkflow-mysql.xml \
	etc/osworkflow-postgresql.xml \
	etc/osworkflow.xml \
	etc/purchase.xml \
	etc/workflows.xml
