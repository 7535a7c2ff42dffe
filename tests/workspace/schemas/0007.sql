BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0007');
CREATE TABLE decisions (
	id INTEGER NOT NULL, 
	list_key TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	value TEXT NOT NULL, 
	material TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	supplier TEXT NOT NULL, 
	hazard TEXT NOT NULL, 
	hazard_id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	computed TEXT NOT NULL, 
	author TEXT NOT NULL, 
	recorded_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "decisions" VALUES(1,'spices','rating','high','Cumin','Turkey','Acme','melamine','melamine','','A customer''s complaint','low','ben','2026-12-31 06:49:40.594808');
INSERT INTO "decisions" VALUES(2,'spices','hazards','3','','','','','','','','','ben','2026-12-31 06:49:40.594808');
INSERT INTO "decisions" VALUES(3,'spices','food','turmeric','blend 7','','','','','','','','ben','2026-12-31 06:49:40.594808');
CREATE TABLE hazard_vectors (
	name TEXT NOT NULL, 
	encoder TEXT NOT NULL, 
	vector BLOB NOT NULL, 
	PRIMARY KEY (name, encoder)
);
INSERT INTO "hazard_vectors" VALUES('zorbamycin','sentence-transformers/all-MiniLM-L6-v2',X'B105D5BDFFDB793D1AA3B8BD5E9D81BCC7652EBD33F6A9BD1026A33DC042083EAB30B93D30538CBD4ED26BBC5626C63C7AC72B3E7574C23D324CF2BCF44D633C0C7AE63CF0EE8FBCDAA18CBCABA89DBCD56EE0BC1DDF153ED254613DDC13DEBC9E70A53BD7BC263CD14993BC4781243DB85717BD42C43EBC0DD1A13D3AC5C53CBE401FBB690119BDA5258A3D46F19CBD122F8BBD4182F63CBE8F083E7760C73C315C93BA0EF28F3B85C018BC815D94BC89C749BD1098F43D41B27F3C6121143DC91A943D165B733D0AFD6ABD5D0DB7BD4FBFCFBC037CE43D0A23893D1225563C6D2DBEBD0BE0ABBD2C9D3CBCEFB7673DF7F806BC9A9154BCBE54843D17A6E63C99F566BD5E4A1ABDCF5D0FBD1B1418BC559B1E3DD6672D3D50E18ABD7785E33B12BF113D4C2F3F3DD4AD95BDCA4F01BEBD099C3DDF36C5BDA60F5CBCD94E20396B88A6BC363596BD6BA2C63CEE209A3D23479A3D4B309ABC330EC23DBCB31A3D9F23B9BCE191283D95A8583D2292A93C375FF03C68E8AEBC2E9D8FBD1A703FBD711D08BD42B64EBDDDBC53BDE01CD23D278BA93C42A495BC6AD1853DEA04D0BD5FA61EBD0C3BA23C3EB55C3DD237E33C478C18BCE1CF3A3DCAD419BC3FF883BD61C44CBDF14E7CBDCAA453BDA8DB543D6752123ED839D13C3F63DCBD8E7E35BC5A8593BCA8820DBD0A3C373AFF55E4BC4D0C72BD034B383DFA8D28BCD9EB0F09F1014DBDCD8834BBDD2113BDB8211E3D603C293D7038923D52FE29BC6C95F53B1E8E643BA3478CBD431F5FBD33C7B5BDC1A882BDDCC2013DD0AE3FBDC52B80BC0E94B8BD0AD9813ABE960DBC7E34003D047CA73D12B66A3D6A33663CE026113D239951BBBFEC433D29FD2EBD773A91BD2D0C0A3DDB7DD5BC6A8D003D058339BD81F26EBDFB92A5BD93D7AD3C055F6B3C94C025BD92D6F9BCBCA6973C43B871BDF9394CBD8E073DBD4BD171BD5CEF693DC6BE5A3DA1D1A23D8F4601BD6606AB3CD5175FBC5993A7BDD99BF43B0E0A11BC229994BCB97DD9BC7B2562BD729C96BCF3558D3B5CE9DB3C1F58B13C92F14FBACF787C3D2DC68E3D52E4DA39053F9B3DE6F0573C81C0ABBCDE8345BC4B13A2BD97D954BD6A399CBAA571EDBC7E339A3CAE6CA53DA0760A3D0B60333D55F3F9BAD37711BD03A156BD520E493D979DA8BD2C62F5BCBE9091BD58DC193CCF8E4F3DE7B73FBC182AE839E34D5DBD6AFC42BD8C97533CB895613C1268B5BD66B172BD14A3D6BAF499173C44E497BD5FB72889833B1D3D28D8D7BBF3A4E83DE2A03B3D398E9C3DCEE2163D8E171BBDEAEC223DED9F413C0FCFBBBC35C8F13C4C5B6ABDCAEF8BBC34D0213D8DAC1B3D754BB43BF0C1193D42439B3D4588BABC293B213DD2367FBCEC990A3C8FB10B3C448E21BC9ED1083B5672883D0976713DDFBF13BDB05E57391FF1E23D534F32BD74D642BC2C45DEBBBA920ABE475D54BDD16CC93DE9D342BDAA1A99BD361840BDFCBE88BD9FCB4A3D44C53BBDF468FBBC622ED03D57D8D9BCEAED19BC6AA78BBD13A7AA3C04808A3CC743803B786680BDC9EBD23C997FEABA3B4991BAFBE15E3D7360BFBAD64C02BDCB9747BD7C41C5BC99D536BB8EAD06BDF583013A98A6D4BCB69E113C14E3163DA44F813D24D1683DA8615F3D78749B3D087BE83CA437923D11E3933DE2344EBD1925ADBC518F40BC92EDA73D38ED44BD64E27CBD75F064BA1611923CC10DF5BC82A78FBDE69687BC2BC09F3CB6ECDEBC3B88223CCB9E773D28AA11BC8FB386BC85A83BBDB942F63C7EBF823DDB9F8D3A42708A3DA7904CBDFA9C90B2092FC63C46FE07BD028B203D12BC4CBD5B24353D398A64BD35F45DBDE8F415BD8837253C881F5D3CC1EC033D1585183E9FD3063CC092B23C63F888BC0DC3AD3C9248A3BD8078D7BA5071433DE5D3B7BBEE3781BD6C1284BC16FDB6BB5F48E0BC865D583CEC3E1FBD9946393B11D1313DCD2C1F3DECB381BC008DAF3D74EB353DBCAD583B1B33BDBC2A6941BDA728C9BCBCCF4FBDA02361BDF90B023DC07A19BD7A562F3DAA0F72BC1184723C42E3203D27F6ADBD789300BD301DE23CC8F92BBD323F38BDDA5130BDFB5BE03B2150783D3A5CD73CC617863D3C0085BBC5B2813D95DAE8B9571E093B71250DBDB4E0D8BC62EB60BDB95C56BDE856AB3D6184473C');
CREATE TABLE import_parts (
	id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	added INTEGER NOT NULL, 
	updated INTEGER NOT NULL, 
	unchanged INTEGER NOT NULL, 
	rejected JSON NOT NULL, 
	settled_to DATE, 
	PRIMARY KEY (id), 
	FOREIGN KEY(import_id) REFERENCES imports (id)
);
INSERT INTO "import_parts" VALUES(1,1,2,0,0,'[[4, "\u201csoon\u201d is not a date: write it as 2025-04-30."]]',NULL);
INSERT INTO "import_parts" VALUES(2,2,0,1,0,'[]',NULL);
INSERT INTO "import_parts" VALUES(3,3,1,0,0,'[]',NULL);
INSERT INTO "import_parts" VALUES(4,4,0,0,0,'[]','2025-01-31');
CREATE TABLE import_undos (
	import_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	recorded_at DATETIME NOT NULL, reason TEXT DEFAULT '' NOT NULL, 
	PRIMARY KEY (import_id), 
	FOREIGN KEY(import_id) REFERENCES imports (id)
);
INSERT INTO "import_undos" VALUES(2,'ben','2026-12-31 06:57:58.905638','An older file');
INSERT INTO "import_undos" VALUES(3,'ana','2026-12-31 06:49:39.253081','');
CREATE TABLE imports (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	name TEXT NOT NULL, 
	author TEXT NOT NULL, 
	recorded_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "imports" VALUES(1,'own_table','site.csv','ben','2026-12-31 06:49:39.107707');
INSERT INTO "imports" VALUES(2,'own_table','site, revised.csv','ben','2026-12-31 06:49:39.163650');
INSERT INTO "imports" VALUES(3,'rasff_window','window.csv','ben','2026-12-31 06:49:39.217832');
INSERT INTO "imports" VALUES(4,'rasff_api','from 2025-01-01','ana','2026-12-31 06:49:39.284283');
CREATE TABLE incident_listings (
	id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	incident VARCHAR(64) NOT NULL, 
	identity TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(import_id) REFERENCES imports (id), 
	FOREIGN KEY(incident) REFERENCES incidents (digest)
);
INSERT INTO "incident_listings" VALUES(1,1,'b4f3a61f2d3c4e381e634308b3b3107217f677f9bad40e6a900d49a0e2907729','own a');
INSERT INTO "incident_listings" VALUES(2,1,'a15a8ec52fc9858a4a91967c1604cd99fc37cf3836ccd7446e266c0785908049','own b');
INSERT INTO "incident_listings" VALUES(3,2,'962ef211c356474909c4b4d74a1f9da0c5a590129bc4845bb12a55ba105099c1','own a');
INSERT INTO "incident_listings" VALUES(4,3,'4d0b4f42a8d3b2631dd7b3470b41102a648056b70da085b62a09aa4d39ec68a1','RASFF 2025.0010');
CREATE TABLE incident_matches (
	incident VARCHAR(64) NOT NULL, 
	model TEXT NOT NULL, 
	scope TEXT NOT NULL, 
	product TEXT NOT NULL, 
	food TEXT, 
	category TEXT, 
	substances JSON NOT NULL, 
	new_hazards JSON NOT NULL, 
	origins JSON NOT NULL, 
	words TEXT NOT NULL, 
	PRIMARY KEY (incident, model), 
	FOREIGN KEY(incident) REFERENCES incidents (digest)
);
INSERT INTO "incident_matches" VALUES('b4f3a61f2d3c4e381e634308b3b3107217f677f9bad40e6a900d49a0e2907729','993c1fc60b','food','cumin','cumin','herbs and spices','["melamine"]','[]','["T\u00fcrkiye"]',' a cumin melamine turkiye turkiye melamine cumin ');
INSERT INTO "incident_matches" VALUES('a15a8ec52fc9858a4a91967c1604cd99fc37cf3836ccd7446e266c0785908049','993c1fc60b','food','honey','honey','honey and royal jelly','[]','["zorbamycin"]','["Peru"]',' b honey zorbamycin peru peru honey ');
INSERT INTO "incident_matches" VALUES('962ef211c356474909c4b4d74a1f9da0c5a590129bc4845bb12a55ba105099c1','993c1fc60b','food','cumin','cumin','herbs and spices','["melamine"]','[]','["India"]',' a cumin melamine india india melamine cumin ');
INSERT INTO "incident_matches" VALUES('4d0b4f42a8d3b2631dd7b3470b41102a648056b70da085b62a09aa4d39ec68a1','993c1fc60b','food','apple juice','apple-juice','non-alcoholic beverages','["patulin"]','[]','["Peru"]',' 2025 0010 patulin in apple juice from peru peru patulin apple juice ');
CREATE TABLE incidents (
	digest VARCHAR(64) NOT NULL, 
	identity TEXT NOT NULL, 
	source TEXT NOT NULL, 
	withdrawn BOOLEAN NOT NULL, 
	date DATE NOT NULL, 
	reference TEXT NOT NULL, 
	type TEXT NOT NULL, 
	category TEXT NOT NULL, 
	product TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	hazards TEXT NOT NULL, 
	hazard_categories TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "incidents" VALUES('b4f3a61f2d3c4e381e634308b3b3107217f677f9bad40e6a900d49a0e2907729','own a','own',0,'2025-02-01','a','','','cumin','','melamine','','Türkiye');
INSERT INTO "incidents" VALUES('a15a8ec52fc9858a4a91967c1604cd99fc37cf3836ccd7446e266c0785908049','own b','own',0,'2025-02-02','b','','','honey','','zorbamycin','','Peru');
INSERT INTO "incidents" VALUES('962ef211c356474909c4b4d74a1f9da0c5a590129bc4845bb12a55ba105099c1','own a','own',0,'2025-02-01','a','','','cumin','','melamine','','India');
INSERT INTO "incidents" VALUES('4d0b4f42a8d3b2631dd7b3470b41102a648056b70da085b62a09aa4d39ec68a1','RASFF 2025.0010','RASFF',0,'2025-04-03','2025.0010','','','','Patulin in apple juice from Peru','','','');
CREATE TABLE observations (
	id INTEGER NOT NULL, 
	substance VARCHAR(64) NOT NULL, 
	place_kind VARCHAR(5) NOT NULL, 
	place TEXT NOT NULL, 
	present BOOLEAN NOT NULL, 
	author TEXT NOT NULL, 
	recorded_at DATETIME NOT NULL, date DATE, samples INTEGER DEFAULT '1' NOT NULL, level DOUBLE, replaces INTEGER, token VARCHAR(64), sample_key VARCHAR(64), unit TEXT DEFAULT '' NOT NULL, origin TEXT DEFAULT '' NOT NULL, lot TEXT DEFAULT '' NOT NULL, note TEXT DEFAULT '' NOT NULL, reference TEXT DEFAULT '' NOT NULL, written TEXT DEFAULT '' NOT NULL, source TEXT DEFAULT '' NOT NULL, reason TEXT DEFAULT '' NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(substance) REFERENCES substances (digest)
);
INSERT INTO "observations" VALUES(1,'cd13a930403ab3349d89dd7b3111821557b51b80e32b21632434353c87abd89f','food','paprika',1,'ana','2026-12-31 06:49:26.475020',NULL,1,NULL,NULL,NULL,NULL,'','','','','','','','');
INSERT INTO "observations" VALUES(2,'cd13a930403ab3349d89dd7b3111821557b51b80e32b21632434353c87abd89f','food','honey',0,'ana','2026-12-31 06:49:27.060611',NULL,1,NULL,NULL,NULL,NULL,'','','','','','','','');
INSERT INTO "observations" VALUES(3,'31c407c162cbdd38ccb50559f042bbc4af0a5e653e154e0a5ec3c9e90cbddcae','shelf','candy',1,'ana','2026-12-31 06:49:27.098132',NULL,1,NULL,NULL,NULL,NULL,'','','','','','','','');
INSERT INTO "observations" VALUES(4,'bf201592d34ca6e2db220a3f0d3f00d3d8abe851f2b90e2c85a1d138aaf07e6e','food','cumin',1,'ana','2026-12-31 06:49:27.122471',NULL,1,NULL,NULL,NULL,NULL,'','','','','','','','');
INSERT INTO "observations" VALUES(5,'952b77d43124c8962dcaa83b6128d2535969772b91cd459e0b8cd762d02510c3','food','palm-oil',1,'ana','2026-12-31 06:49:38.711315',NULL,1,NULL,NULL,NULL,NULL,'','','','','','','','');
INSERT INTO "observations" VALUES(6,'ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92','food','turmeric',1,'ana','2026-12-31 06:57:58.503444','2025-03-04',3,3.00000000000000044408e-01,NULL,'f461d881a05bb38022cb8c11450a07c2f9407d198467ba5b4800adc946c164dd',NULL,'mg/kg','India','L-7','Épicé, “bright”
yellow','','','','');
INSERT INTO "observations" VALUES(7,'ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92','food','turmeric',1,'ben','2026-12-31 06:57:58.652238','2025-03-04',3,3.0,6,NULL,NULL,'mg/kg','India','L-7','','','','','A slipped decimal point');
INSERT INTO "observations" VALUES(8,'ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92','food','honey',0,'ana','2026-12-31 06:57:58.753404','2025-03-04',1,NULL,NULL,'bc087685ee72b068b1f8e61dc2afbe8f732be30f62d036f7df95baa39d3115d5','f5bd3e95c867b6457180eedfacc09c759612f82888dc0085bae360b39081445b','','','','','S0','Pb | honey | <LOQ','lab.csv','');
INSERT INTO "observations" VALUES(9,'ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92','food','cumin',0,'ana','2026-12-31 06:57:58.753404','2025-03-04',1,NULL,NULL,'a8bfc21417bfc4e57160d9d328dd8eab5344cf2012c3ab1af329ee42394b06a0','d3cf64af3bd651ad2289dc52311508d2ad72239b64b3eb86e3cb64cc691965ce','','','','','S1','Pb | cumin | <LOQ','lab.csv','');
INSERT INTO "observations" VALUES(10,'ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92','food','paprika',0,'ana','2026-12-31 06:57:58.753404','2025-03-04',1,NULL,NULL,'6fbc75b7b7bad8e2ebfe3a43686c5ee5530b85acb8cd1bc745916ad2fc914d99','072e18bb8628602d7fdf9dedf3decb34a54544a901858fd71d3149514de71130','','','','','S2','Pb | paprika | <LOQ','lab.csv','');
CREATE TABLE restores (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	sha256 VARCHAR(64) NOT NULL, 
	rows INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	recorded_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE retractions (
	observation INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	recorded_at DATETIME NOT NULL, reason TEXT DEFAULT '' NOT NULL, 
	PRIMARY KEY (observation), 
	FOREIGN KEY(observation) REFERENCES observations (id)
);
INSERT INTO "retractions" VALUES(4,'ben','2026-12-31 06:49:38.854559','');
INSERT INTO "retractions" VALUES(6,'ben','2026-12-31 06:57:58.652238','A slipped decimal point');
INSERT INTO "retractions" VALUES(9,'ben','2026-12-31 06:57:58.814764','The wrong sample');
CREATE TABLE reviews (
	id INTEGER NOT NULL, 
	substance VARCHAR(64) NOT NULL, 
	description TEXT NOT NULL, 
	place_kind VARCHAR(5) NOT NULL, 
	place TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	ranked_among TEXT NOT NULL, 
	probability DOUBLE NOT NULL, 
	rank INTEGER NOT NULL, 
	records INTEGER NOT NULL, 
	model_version TEXT NOT NULL, 
	author TEXT NOT NULL, 
	recorded_at DATETIME NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(substance) REFERENCES substances (digest)
);
INSERT INTO "reviews" VALUES(1,'ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92','','food','palm-oil','plausible','Made-up entry for tests','places',0.0123456789,4,0,'993c1fc60b','cai','2026-12-31 06:57:58.974199');
INSERT INTO "reviews" VALUES(2,'ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92','','food','palm-oil','withdrawn','','places',0.0123456789,4,0,'993c1fc60b','cai','2026-12-31 06:57:59.040720');
CREATE TABLE screened_lines (
	screening INTEGER NOT NULL, 
	row_number INTEGER NOT NULL, 
	hazard TEXT NOT NULL, 
	hazard_id TEXT NOT NULL, 
	rating TEXT NOT NULL, 
	score INTEGER NOT NULL, 
	FOREIGN KEY(screening) REFERENCES screenings (id)
);
INSERT INTO "screened_lines" VALUES(1,2,'pyrrolizidine alkaloids','pyrrolizidine-alkaloids','high',60);
INSERT INTO "screened_lines" VALUES(1,3,'Salmonella','salmonella','high',60);
INSERT INTO "screened_lines" VALUES(1,3,'Sudan dyes','sudan-dyes','high',48);
INSERT INTO "screened_lines" VALUES(1,2,'chlorpyrifos','chlorpyrifos','medium',36);
INSERT INTO "screened_lines" VALUES(1,2,'acetamiprid','acetamiprid','medium',36);
INSERT INTO "screened_lines" VALUES(1,2,'tricyclazole','tricyclazole','medium',36);
INSERT INTO "screened_lines" VALUES(1,3,'tenuazonic acid','tenuazonic-acid','medium',36);
INSERT INTO "screened_lines" VALUES(1,3,'ochratoxin A','ochratoxin-a','medium',36);
INSERT INTO "screened_lines" VALUES(1,2,'thiamethoxam','thiamethoxam','medium',27);
INSERT INTO "screened_lines" VALUES(1,4,'ochratoxin A','ochratoxin-a','medium',24);
INSERT INTO "screened_lines" VALUES(1,4,'aflatoxins','aflatoxins','medium',24);
INSERT INTO "screened_lines" VALUES(1,3,'false geographic origin','false-geographic-origin','low',18);
INSERT INTO "screened_lines" VALUES(1,3,'glufosinate','glufosinate','low',18);
INSERT INTO "screened_lines" VALUES(1,3,'formetanate','formetanate','low',18);
INSERT INTO "screened_lines" VALUES(1,4,'ethylene oxide','ethylene-oxide','low',18);
INSERT INTO "screened_lines" VALUES(1,4,'genetic modification','genetic-modification','low',12);
INSERT INTO "screened_lines" VALUES(1,4,'unauthorised novel food','unauthorised-novel-food','low',12);
INSERT INTO "screened_lines" VALUES(1,2,'peanut shell','peanut-shell','low',9);
INSERT INTO "screened_lines" VALUES(1,2,'peanut','peanut','low',9);
INSERT INTO "screened_lines" VALUES(2,2,'pyrrolizidine alkaloids','pyrrolizidine-alkaloids','high',60);
INSERT INTO "screened_lines" VALUES(2,3,'Salmonella','salmonella','high',60);
INSERT INTO "screened_lines" VALUES(2,3,'Sudan dyes','sudan-dyes','high',48);
INSERT INTO "screened_lines" VALUES(2,4,'Salmonella','salmonella','high',45);
INSERT INTO "screened_lines" VALUES(2,2,'melamine','melamine','high',12);
INSERT INTO "screened_lines" VALUES(2,4,'chlorpyrifos','chlorpyrifos','medium',36);
INSERT INTO "screened_lines" VALUES(2,2,'chlorpyrifos','chlorpyrifos','medium',36);
INSERT INTO "screened_lines" VALUES(2,2,'acetamiprid','acetamiprid','medium',36);
INSERT INTO "screened_lines" VALUES(2,4,'Sudan dyes','sudan-dyes','medium',36);
INSERT INTO "screened_lines" VALUES(2,3,'tenuazonic acid','tenuazonic-acid','medium',36);
INSERT INTO "screened_lines" VALUES(2,3,'ochratoxin A','ochratoxin-a','medium',36);
INSERT INTO "screened_lines" VALUES(2,4,'ethylene oxide','ethylene-oxide','medium',27);
INSERT INTO "screened_lines" VALUES(2,4,'metanil yellow','metanil-yellow','medium',24);
INSERT INTO "screened_lines" VALUES(2,3,'false geographic origin','false-geographic-origin','low',18);
INSERT INTO "screened_lines" VALUES(2,2,'peanut shell','peanut-shell','low',9);
INSERT INTO "screened_lines" VALUES(2,2,'peanut','peanut','low',9);
CREATE TABLE screened_materials (
	screening INTEGER NOT NULL, 
	row_number INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	supplier TEXT NOT NULL, 
	code TEXT NOT NULL, 
	fault TEXT NOT NULL, 
	read_as TEXT NOT NULL, 
	PRIMARY KEY (screening, row_number), 
	FOREIGN KEY(screening) REFERENCES screenings (id)
);
INSERT INTO "screened_materials" VALUES(1,2,'Cumin','Turkey','Acme','','','cumin from Türkiye');
INSERT INTO "screened_materials" VALUES(1,3,'Paprika','Spain','Épices SA','','','paprika from Spain');
INSERT INTO "screened_materials" VALUES(1,4,'blend 7','','','','','an unknown food from any origin');
INSERT INTO "screened_materials" VALUES(2,2,'Cumin','Turkey','Acme','','','cumin from Türkiye');
INSERT INTO "screened_materials" VALUES(2,3,'Paprika','Spain','Épices SA','','','paprika from Spain');
INSERT INTO "screened_materials" VALUES(2,4,'blend 7','','','','','turmeric from any origin');
CREATE TABLE screenings (
	id INTEGER NOT NULL, 
	list_key TEXT NOT NULL, 
	list_name TEXT NOT NULL, 
	source TEXT NOT NULL, 
	model_version TEXT NOT NULL, 
	cutoff TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	author TEXT NOT NULL, 
	recorded_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "screenings" VALUES(1,'spices','Spices','spices.csv. Rows 2 to 4 were read: material from “material”, origin from “origin”, supplier from “supplier”.','993c1fc60b','2025-02-02','1abae0aadca63a67f1290331a449c6eaf1dfc698834cb7ebb4dd0fdaa019954e','ana','2026-12-31 06:49:40.562411');
INSERT INTO "screenings" VALUES(2,'spices','Spices','spices.csv. Rows 2 to 4 were read: material from “material”, origin from “origin”, supplier from “supplier”.','993c1fc60b','2025-02-02','065d27e86a5c8a755d591217eff115e978921c740c40b89f1cf57e067832189d','ben','2026-12-31 06:49:40.791935');
CREATE TABLE substances (
	digest VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	text TEXT NOT NULL, substance_id TEXT DEFAULT '' NOT NULL, cas TEXT DEFAULT '' NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "substances" VALUES('cd13a930403ab3349d89dd7b3111821557b51b80e32b21632434353c87abd89f','Sudan I','','','');
INSERT INTO "substances" VALUES('31c407c162cbdd38ccb50559f042bbc4af0a5e653e154e0a5ec3c9e90cbddcae','tartrazine','','','');
INSERT INTO "substances" VALUES('bf201592d34ca6e2db220a3f0d3f00d3d8abe851f2b90e2c85a1d138aaf07e6e','melamine','','','');
INSERT INTO "substances" VALUES('952b77d43124c8962dcaa83b6128d2535969772b91cd459e0b8cd762d02510c3','Solvent Red 999','A bright red synthetic azo dye that dissolves in fats, made for waxes and not permitted in food.','','');
INSERT INTO "substances" VALUES('ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92','lead','','lead','7439-92-1');
CREATE TABLE tallies (
	place_kind VARCHAR(5) NOT NULL, 
	place TEXT NOT NULL, 
	substance VARCHAR(64) NOT NULL, 
	present INTEGER NOT NULL, 
	absent INTEGER NOT NULL, 
	present_weight BIGINT NOT NULL, 
	absent_weight BIGINT NOT NULL, 
	last_found DATE, 
	PRIMARY KEY (place_kind, place, substance)
)
 WITHOUT ROWID

;
INSERT INTO "tallies" VALUES('food','honey','ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92',0,1,0,1000,NULL);
INSERT INTO "tallies" VALUES('food','honey','cd13a930403ab3349d89dd7b3111821557b51b80e32b21632434353c87abd89f',0,1,0,1000,NULL);
INSERT INTO "tallies" VALUES('food','palm-oil','952b77d43124c8962dcaa83b6128d2535969772b91cd459e0b8cd762d02510c3',1,0,1000,0,'2026-12-31');
INSERT INTO "tallies" VALUES('food','paprika','ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92',0,1,0,1000,NULL);
INSERT INTO "tallies" VALUES('food','paprika','cd13a930403ab3349d89dd7b3111821557b51b80e32b21632434353c87abd89f',1,0,1000,0,'2026-12-31');
INSERT INTO "tallies" VALUES('food','turmeric','ba4c4978c92b4777e61fcd9df8ee16e9180b0626706754aabb159745fe18cc92',1,0,1800,0,'2025-03-04');
INSERT INTO "tallies" VALUES('shelf','candy','31c407c162cbdd38ccb50559f042bbc4af0a5e653e154e0a5ec3c9e90cbddcae',1,0,1000,0,'2026-12-31');
CREATE INDEX ix_incident_listings_identity ON incident_listings (identity, import_id);
CREATE INDEX ix_screenings_list_key ON screenings (list_key);
CREATE INDEX ix_screened_lines_screening ON screened_lines (screening);
CREATE INDEX ix_decisions_list_key ON decisions (list_key);
CREATE INDEX ix_observations_latest ON observations (substance, id);
CREATE INDEX ix_observations_place ON observations (substance, place);
CREATE INDEX ix_observations_replaces ON observations (replaces);
CREATE UNIQUE INDEX ix_observations_token ON observations (token);
CREATE INDEX ix_observations_sample_key ON observations (sample_key);
CREATE INDEX ix_tallies_substance ON tallies (substance);
CREATE INDEX ix_reviews_substance ON reviews (substance);
CREATE INDEX ix_reviews_place ON reviews (place);
COMMIT;
